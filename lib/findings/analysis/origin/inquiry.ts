import { memoized } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { FileTrace, Origin } from "@/domain/findings/origin";
import type { Session } from "@/domain/sessions/session";
import { type Author, authorOf } from "@/lib/findings/analysis/hooks/authors";
import { shared } from "@/lib/findings/analysis/shared";
import { type Deed, deedsBefore } from "./deeds";
import { namesIn } from "./files";
import { probesOf, type Wording, wordingOf, wordsIn } from "./passage";
import { type Saying, textsIn } from "./sayings";

/** All that the search for one saying's origin goes by. */
export interface Inquiry {
  history: History;
  saying: Saying;
  session: Session;
  author: Author;
  wording: Wording;
  probes: string[][];
  /** The files that it names. */
  names: string[];
  /** The latest first, the session's own among them. */
  deeds: Deed[];
  /** The files that a scan found to have to do with it, unless they were written afterwards. */
  traces: FileTrace[];
  /** Those that the hook reads and that were written afterwards, as one is that counts its rounds. */
  rewritten: FileTrace[];
  /** The sessions that the same scan saw running. */
  live: string[];
  /** Whether a session's words are as good as this one's own. */
  isKin(sessionId: string): boolean;
}

/** A way from some deed to the saying. */
export interface Lead extends Pick<Origin, "tie" | "words"> {
  deed: Deed;
  carrier?: string;
}

const tracesOf = shared((history) => memoized((id: string) => history.snapshots("traces", [id])));

const scanOf = (history: History, { sessionId, key }: Saying) =>
  tracesOf(history)(sessionId).find(({ data }) => data.saying === key)?.data;

export const filesSeenAt = (history: History, saying: Saying) => scanOf(history, saying)?.files ?? [];

const CALLS_READ = 10;

/** The input of the tool call that the hook answered. */
export function callAnswered({ history, saying: { sessionId, at: to, run } }: Inquiry): string {
  const calls = run.toolUseId ? history.events(["PreToolUse"], { sessionId, to, latest: CALLS_READ }) : [];
  return textsIn(calls.find(({ data }) => data.tool_use_id === run.toolUseId)?.data.tool_input);
}

const startersOf = shared((history) =>
  memoized((sessionId: string) =>
    history.events(["session.nested"], { sessionId }).map(({ data }) => data.by),
  ),
);

export const authorOfSaying = (history: History, { run, sessionId, at }: Saying): Author => {
  const { event, command: hook = "", via = "", tool = run.subject ?? "" } = run;
  return authorOf(history, { sessionId, event, hook, via, tool, verdict: "answered" }, at);
};

export function inquiryInto(history: History, saying: Saying, session: Session): Inquiry {
  const wording = wordingOf(saying.text);
  const [probes, names] = [probesOf(wording), namesIn(wording.text)];
  const line = new Set([session.id]);
  for (const id of line) line.add(history.session(id)?.parentId ?? id);
  const { files = [], live = [] } = scanOf(history, saying) ?? {};
  const traces = files.filter(({ writtenAt }) => writtenAt <= +saying.at);
  return {
    history,
    saying,
    session,
    author: authorOfSaying(history, saying),
    wording,
    probes,
    names,
    deeds: deedsBefore(history, saying.at, [...probes, ...names.map(wordsIn)]),
    traces,
    rewritten: files.filter((file) => file.isRead && !traces.includes(file)),
    live,
    // A hook that asks a second client for its answer speaks for itself.
    isKin: (id) => line.has(id) || startersOf(history)(id).some((by) => line.has(by)),
  };
}
