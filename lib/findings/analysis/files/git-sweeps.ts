import { toolArgument } from "@/domain/events/payload";
import type { History } from "@/domain/findings/history";
import { isObject } from "@/domain/text/json";
import { shared } from "@/lib/findings/analysis/shared";
import type { Call, Company, Edit, Intrusion } from "./edits";
import { covers, type GitCommand, gitCommandsIn, type Verb } from "./git-commands";

/** No call of the Bash tool lasts longer. */
const LONGEST_CALL_MS = 3_600_000;

/** Oldest first. A script that failed may have run git before it did, and a label may have lost its "git". */
export function gitCallsOf(history: History, company: Company, from?: Date): Call[] {
  if (company.size === 0) return [];
  const narrowing = { sessionIds: [...company.keys()], tools: ["Bash"], mentioning: ["git", "…"], from };
  return history
    .rows(["PostToolUse", "PostToolUseFailure"], narrowing)
    .filter((row): row is Call => row.sessionId !== null)
    .filter(({ label }) => /checkout|switch|restore|stash|reset|clean|add|commit|…$/.test(label))
    .sort((a, b) => +a.at - +b.at || a.sessionId.localeCompare(b.sessionId));
}

export const maySweep = (history: History, call: Call) =>
  commandsOf(history, call).some((command) => "verb" in command);

export interface Swept {
  sweep: GitCommand & { verb: Verb };
  /** What had put the files in the index, for a commit that took only that. */
  staging?: GitCommand;
  edits: [Edit, ...Edit[]];
}

/** The first command of a call that took some of these edits with it. */
export function sweptBy(
  history: History,
  { call, edits }: Intrusion<Call>,
  calls: readonly Call[],
): Swept | undefined {
  const commands = commandsOf(history, call);
  for (const [index, sweep] of commands.entries()) {
    if (!("verb" in sweep)) continue;
    const reached = edits.filter(({ file }) => reaches(history, sweep, file));
    const before = () => [
      ...calls
        .slice(0, calls.indexOf(call))
        .filter(({ sessionId, at }) => sessionId === call.sessionId && at >= edits[0].at)
        .flatMap((earlier) => timed(commandsOf(history, earlier), earlier)),
      ...timed(commands.slice(0, index), call),
    ];
    const stagings = sweep.does === "commit staged" ? stagingsOf(history, reached, before()) : undefined;
    const [first, ...rest] = stagings?.keys() ?? reached;
    if (first) return { sweep, staging: stagings?.get(first), edits: [first, ...rest] };
  }
}

type Timed = GitCommand & { at: Date };

const timed = (commands: readonly GitCommand[], { at }: Call): Timed[] =>
  commands.map((command) => ({ ...command, at }));

/** An edit is in the index if the last command to reach it put it there. */
function stagingsOf(history: History, edits: readonly Edit[], commands: readonly Timed[]) {
  return new Map(
    edits.flatMap((edit) => {
      const last = commands.findLast(
        (command) => command.at >= edit.at && reaches(history, command, edit.file),
      );
      return last?.does === "stage" ? [[edit, last] as const] : [];
    }),
  );
}

const commandsByCall = shared(() => new Map<number, GitCommand[]>());

function commandsOf(history: History, call: Call): GitCommand[] {
  const commands = commandsByCall(history).get(call.id) ?? readCall(history, call);
  commandsByCall(history).set(call.id, commands);
  return commands;
}

function readCall(history: History, { id, kind, sessionId, toolUseId, at }: Call): GitCommand[] {
  const failed = kind === "PostToolUseFailure";
  const after = history.event(failed ? "PostToolUseFailure" : "PostToolUse", id)?.data ?? {};
  const script = toolArgument(after, "command") ?? "";
  if (!script.includes("git")) return [];
  // By the call's end, `cwd` has already followed the script's own `cd`.
  const start = history
    .rows(["PreToolUse"], { sessionId, tools: ["Bash"], from: new Date(+at - LONGEST_CALL_MS), to: at })
    .findLast((row) => row.toolUseId === toolUseId);
  const cwd = (start && history.event("PreToolUse", start.id)?.data.cwd) ?? after.cwd ?? history.worktree;

  const { tool_response: response, error } = after;
  const printed = isObject(response) ? [response.stdout, response.stderr] : [response, error];
  const output = printed.filter((text) => typeof text === "string").join("\n");
  return gitCommandsIn(script, cwd, {
    root: worktreeOf(history, cwd),
    home: homeOf(history),
    output,
    failed,
  });
}

const homeOf = shared((history) => history.settings().findLast(({ home }) => home)?.home);

const isIn = (folder: string, path: string) => path === folder || path.startsWith(`${folder}/`);

const innerWorktrees = shared((history) => history.innerWorktrees().sort((a, b) => b.length - a.length));

/** Work trees are often kept inside the main one, where the client puts its own too. */
function worktreeOf(history: History, path: string): string | undefined {
  if (!isIn(history.worktree, path)) return undefined;
  const [customary = ""] =
    /^.*\/\.(claude\/)?worktrees\/[^/]+/.exec(path.slice(history.worktree.length)) ?? [];
  return innerWorktrees(history).find((inner) => isIn(inner, path)) ?? history.worktree + customary;
}

function reaches(history: History, command: GitCommand, file: string): boolean {
  const swept = worktreeOf(history, command.folder);
  return swept !== undefined && swept === worktreeOf(history, file) && covers(command, file);
}
