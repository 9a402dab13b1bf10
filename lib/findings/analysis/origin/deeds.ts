import { resolve } from "node:path";
import { groupBy, memoized } from "@/domain/collections";
import type { EventOf, EventRow } from "@/domain/events/event";
import { isNotification } from "@/domain/events/notification";
import { fileEditingTools, fileOf, type Payload, toolArgument } from "@/domain/events/payload";
import type { History } from "@/domain/findings/history";
import type { DeedKind } from "@/domain/findings/origin";
import { isOver, type Session } from "@/domain/sessions/session";
import { isObject } from "@/domain/text/json";
import { shared } from "@/lib/findings/analysis/shared";
import { isCode } from "./files";
import { type Moment, textsIn } from "./sayings";
import { readCommandLine } from "./shell-writes";

/** Words that a session put into the world. */
export interface Deed extends Moment {
  kind: DeedKind;
  text: string;
  /** The file that they were written to. */
  file?: string;
  /** Where that is not known, the path as a command line spells it. */
  target?: string;
  /** What the file held already. */
  replaced?: string;
  /** The slash command or the script whose arguments they were. */
  command?: string;
}

/** A Stop has the last reply before any transcript does. */
export const deedKinds = ["UserPromptSubmit", "model.reply", "Stop", "PreToolUse", "PostToolUse"] as const;
export const deedTools = [...fileEditingTools, "Bash", "Skill"];

type Words = Omit<Deed, keyof Moment>;

export function deedsIn(event: EventOf<string>): Deed[] {
  const { id, at, sessionId } = event;
  if (sessionId === null) return [];
  return wordsOf(event)
    .filter(({ file }) => !file || !isCode(file))
    .map((words) => ({ id, at, sessionId, ...words }));
}

function wordsOf({ kind, data }: EventOf<string>): Words[] {
  const argument = (name: string) => toolArgument(data, name) ?? "";
  switch (kind) {
    case "UserPromptSubmit": {
      const { prompt = "" } = data;
      const [, command, args = ""] = /^(\/[\w:.-]+)(?:\s+(.*))?$/s.exec(prompt.trim()) ?? [];
      return isNotification(prompt) ? [] : [{ kind: "prompt", text: command ? args : prompt, command }];
    }
    case "model.reply":
      return "text" in data ? [{ kind: "reply", text: textsIn(data.text) }] : [];
    case "Stop":
      return [{ kind: "reply", text: data.last_assistant_message ?? "" }];
    // A script has written its files long before it is reported to have finished.
    case "PreToolUse":
      if (data.tool_name === "Bash") return readCommandLine(argument("command"), data.cwd ?? "/").writes;
      return data.tool_name === "Skill"
        ? [{ kind: "command", text: argument("args"), command: `/${argument("skill")}` }]
        : [];
    default:
      return editWords(data);
  }
}

function editWords(data: Payload): Words[] {
  const { tool_name, tool_input = {}, tool_response, cwd = "/" } = data;
  const file = fileOf(data);
  if (!file || !fileEditingTools.some((tool) => tool === tool_name)) return [];
  const edits = Array.isArray(tool_input.edits) ? tool_input.edits.filter(isObject) : [tool_input];
  const text = textsIn(edits.map((edit) => edit.content ?? edit.new_string));
  const before = isObject(tool_response) && tool_response.originalFile;
  const replaced = textsIn([edits.map((edit) => edit.old_string), before]);
  return [{ kind: "write", text, file: resolve(cwd, file), replaced }];
}

const PEERS_READ = 8;
const LATELY_MS = 3_600_000;
const CALLS_READ = 100;
const MESSAGES_READ = 5;

const readDeeds = shared((history) =>
  memoized(
    ({ kind, id }: { kind: string; id: number }) => {
      const event = history.event(kind, id);
      return event ? deedsIn(event) : [];
    },
    ({ id }) => id,
  ),
);

const DAY_MS = 86_400_000;

const activeSinceDay = shared((history) =>
  memoized((day: number) => history.sessions(new Date(day * DAY_MS))),
);

/** The sessions of the work tree that had begun by then, and were not long gone. The latest to begin come first. */
export function peersAt(history: History, at: Date): Session[] {
  const lately = +at - LATELY_MS;
  return activeSinceDay(history)(Math.floor(lately / DAY_MS))
    .filter(
      ({ startedAt, lastEventAt, status }) => startedAt <= at && (!isOver(status) || +lastEventAt >= lately),
    )
    .sort((a, b) => +b.startedAt - +a.startedAt)
    .slice(0, PEERS_READ);
}

const lastDoings = shared((history) =>
  memoized(
    ({ sessionId, to }: { sessionId: string; to?: Date }) => [
      ...history.rows(["UserPromptSubmit"], { sessionId, to, latest: MESSAGES_READ }),
      ...history.rows(["Stop", "model.reply"], { sessionId, to, latest: MESSAGES_READ }),
      ...history
        .rows(["PreToolUse", "PostToolUse"], { sessionId, to, tools: deedTools, latest: CALLS_READ })
        .filter(({ file }) => !isCode(file ?? "")),
    ],
    ({ sessionId, to }) => `${sessionId} ${to?.getTime()}`,
  ),
);

/**
 * What may have led to something that was said at a time, the latest first: all that the search finds in any
 * project, and the last doings of the sessions at hand, since the index leaves out the middle of a long text.
 */
export function deedsBefore(history: History, to: Date, probes: readonly string[][]): Deed[] {
  const near = peersAt(history, to).flatMap(({ id, lastEventAt }) =>
    lastDoings(history)({ sessionId: id, to: lastEventAt < to ? undefined : to }),
  );
  return deedsFound(history, to, probes, near);
}

/** The deeds that have the words of a probe, and those of the rows `beside`. The latest come first. */
export function deedsFound(
  history: History,
  to: Date,
  probes: readonly string[][],
  beside: EventRow[] = [],
): Deed[] {
  const found = history.search(probes, { kinds: deedKinds, tools: deedTools, to });
  return [...groupBy([...beside, ...found], ({ id }) => id).values()]
    .flatMap(([row]) => readDeeds(history)(row))
    .sort((a, b) => +b.at - +a.at || b.id - a.id);
}
