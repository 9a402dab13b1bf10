import { groupBy, unique } from "@/domain/collections";
import { toolArgument } from "@/domain/events/payload";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { formatList, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import {
  type Call,
  type Company,
  callsOf,
  companyOf,
  editsOf,
  intrusions,
  intrusionsAffected,
  lasting,
  linkOf,
  separateWorktrees,
} from "@/lib/findings/analysis/files/edits";
import { type Sweep, sweepsIn, type Verb } from "@/lib/findings/analysis/files/git-commands";
import { shared } from "@/lib/findings/analysis/shared";
import type { Draft, Rule } from "@/lib/findings/rule";

export const gitClash: Rule = {
  kind: "git-clash",
  title: "Git clash",
  severity: "error",
  alarms: false,
  content: { needs: "tool input" },
  manual: {
    meaning:
      "A session ran `git checkout`, `switch`, `restore`, `stash`, `reset --hard` or `commit -a` while " +
      "another had edits in a running turn. The finding names the command and those files, and is open " +
      "until that turn ends.",
    advice:
      "See what became of the changes with the finding's command, and tell the other session. To prevent " +
      "it, give each session a git work tree of its own.",
  },
  find,
  affected: intrusionsAffected,
};

const MAX_FILES_NAMED = 4;

/** No call of the Bash tool lasts longer. */
const LONGEST_CALL_MS = 3_600_000;

const discards = { risk: "may have been discarded", look: "status" };
const moves = { risk: "may now be on another branch, or gone", look: "reflog -5" };
const harms: Record<Verb, { risk: string; look: string }> = {
  checkout: moves,
  switch: moves,
  restore: discards,
  reset: discards,
  stash: { risk: "may have gone into the stash, or been mixed with it", look: "stash list --stat" },
  commit: { risk: "may have been committed half done", look: "show --stat" },
};

/** A label that ends in an ellipsis may have lost its "git". */
const maybeSweeping = (history: History, company: Company, from?: Date) =>
  callsOf(history, company, { tools: ["Bash"], mentioning: ["git", "…"], from }).filter(({ label }) =>
    /checkout|switch|restore|stash|reset|commit|…$/.test(label),
  );

function find(history: History, from?: Date): Draft[] {
  const company = companyOf(history, from);
  if (from && !maybeSweeping(history, company, from).some((call) => sweepsOf(history, call).length > 0))
    return [];
  const calls = maybeSweeping(history, company);

  const clashes = intrusions(history, company, editsOf(history, company), calls).flatMap((intrusion) =>
    sweepsOf(history, intrusion.call)
      .flatMap((sweep) => {
        const [first, ...rest] = intrusion.edits.filter(({ file }) => reaches(history, sweep, file));
        return first ? { ...intrusion, sweep, edits: [first, ...rest] as typeof intrusion.edits } : [];
      })
      .slice(0, 1),
  );
  const folded = groupBy(clashes, ({ call, edits }) => `${call.sessionId} ${edits[0].sessionId}`);

  return lasting(folded, from).map(([identity, all]) => {
    const clash = all.at(-1) ?? all[0];
    const { call, edits, sweep } = clash;
    const [runner, editor] = [shortId(call.sessionId), shortId(edits[0].sessionId)];
    const files = unique(
      all.flatMap(({ edits }) => edits.map(({ file }) => relativeTo(history.worktree, file))),
    );
    const commands = unique(all.map(({ sweep }) => oneLine(sweep.text, 80)));
    const command = `\`${oneLine(sweep.text, 80)}\``;
    const { risk, look } = harms[sweep.verb];
    const check: Fix = {
      action: "manual",
      label: "See what became of the changes",
      detail: `Then tell session ${editor}, which still takes its files to be as it left them.`,
      command: `git -C ${shellQuote(history.worktree)} ${look}`,
    };

    return {
      identity,
      open: all.some(({ running }) => running),
      summary: `Session ${runner} ran ${command} while session ${editor} was in the middle of changing ${nameSome(files)}. Those changes ${risk}.`,
      story: [
        { text: `Session ${editor} changed ${nameSome(files)}, and worked on.`, event: edits.at(-1) },
        { text: `Session ${runner} ran ${command} in the same work tree.`, event: call },
      ],
      repeats: all.map(({ call }) => call),
      facts: [
        { label: "Commands", value: commands.join("\n") },
        { label: "Files", value: files.join("\n") },
      ],
      link: linkOf(clash, { kind: "work tree", name: history.worktree }),
      fixes: [check, separateWorktrees(history)],
    };
  });
}

function nameSome(files: readonly string[]): string {
  const more = files.length - MAX_FILES_NAMED;
  return formatList(more > 0 ? [...files.slice(0, MAX_FILES_NAMED), plural(more, "more file")] : files);
}

function sweepsOf(history: History, { id, sessionId, toolUseId, at }: Call): Sweep[] {
  const after = history.event("PostToolUse", id)?.data ?? {};
  const script = toolArgument(after, "command") ?? "";
  if (!script.includes("git")) return [];
  // By PostToolUse, `cwd` has already followed the script's own `cd`.
  const start = history
    .rows(["PreToolUse"], { sessionId, tools: ["Bash"], from: new Date(+at - LONGEST_CALL_MS), to: at })
    .findLast((row) => row.toolUseId === toolUseId);
  const before = start && history.event("PreToolUse", start.id)?.data;
  return sweepsIn(script, before?.cwd ?? after.cwd ?? history.worktree);
}

const isIn = (folder: string, path: string) => path === folder || path.startsWith(`${folder}/`);

const innerWorktrees = shared((history) => history.innerWorktrees().sort((a, b) => b.length - a.length));

/** Work trees are often kept inside the main one, where the client puts its own too. */
function worktreeOf(history: History, path: string): string | undefined {
  if (!isIn(history.worktree, path)) return undefined;
  const [customary = ""] =
    /^.*\/\.(claude\/)?worktrees\/[^/]+/.exec(path.slice(history.worktree.length)) ?? [];
  return innerWorktrees(history).find((inner) => isIn(inner, path)) ?? history.worktree + customary;
}

function reaches(history: History, { folder, paths }: Sweep, file: string): boolean {
  const swept = worktreeOf(history, folder);
  if (swept === undefined || swept !== worktreeOf(history, file)) return false;
  return paths.length === 0 || paths.some((path) => isIn(path, file));
}
