import { isAbsolute, resolve } from "node:path";
import { groupBy } from "@/domain/collections";
import type { EventRow } from "@/domain/events/event";
import { fileEditingTools } from "@/domain/events/payload";
import type { Fix, Link } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { isOver } from "@/domain/sessions/session";
import { baseName } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { shared } from "@/lib/findings/analysis/shared";
import { turnEnds } from "@/lib/findings/analysis/turn-ends";

export type Call = EventRow & { sessionId: string };

/** A call of an editing tool that succeeded. Its `file` is absolute. */
export type Edit = Call & { file: string };

/** The sessions whose lives overlap another's, each with the latest time at which it can have been working. */
const contemporaries = shared((history) => {
  const lives = history
    .sessions()
    .map(({ id, status, startedAt, lastEventAt }) => ({
      id,
      from: +startedAt,
      to: isOver(status) ? +lastEventAt : Infinity,
    }))
    .sort((a, b) => a.from - b.from);
  const found = new Map<string, number>();
  let reach = -Infinity;
  lives.forEach(({ id, from, to }, index) => {
    if (from <= reach || (lives[index + 1]?.from ?? Number.NaN) <= to) found.set(id, to);
    reach = Math.max(reach, to);
  });
  return found;
});

/** The calls of these tools that succeeded while another session may have been there, oldest first. */
export function callsInCompany(history: History, tools: readonly string[], mentioning?: string[]): Call[] {
  const company = contemporaries(history);
  const [earliest] = company.keys();
  if (earliest === undefined) return [];
  return history
    .rows(["PostToolUse"], { tools, mentioning, from: history.session(earliest)?.startedAt })
    .filter((row): row is Call => company.has(row.sessionId ?? ""))
    .sort((a, b) => +a.at - +b.at || a.sessionId.localeCompare(b.sessionId));
}

export const editsInCompany = shared((history): Edit[] =>
  callsInCompany(history, fileEditingTools).flatMap((call) => {
    const { id, file } = call;
    if (file === null) return [];
    const cwd = isAbsolute(file) ? undefined : history.event("PostToolUse", id)?.data.cwd;
    return { ...call, file: resolve(cwd ?? history.worktree, file) };
  }),
);

/** One session's call, and what another had changed by then in a turn that was still running. */
export interface Intrusion<Intruder extends Call> {
  call: Intruder;
  edits: [Edit, ...Edit[]];
  /** That turn runs even now. */
  running: boolean;
}

/** Both lists are oldest first. A turn's end is looked up only when another session's call asks for it. */
export function intrusions<Intruder extends Call>(
  history: History,
  edits: readonly Edit[],
  calls: readonly Intruder[],
): Intrusion<Intruder>[] {
  const endOfTurn = turnEnds(history);
  const lastSigns = contemporaries(history);
  const unfinished = new Map<string, Edit[]>();
  let next = 0;

  return calls.flatMap((call) => {
    for (let edit = edits[next]; edit && edit.id !== call.id && edit.at <= call.at; edit = edits[++next]) {
      const own = unfinished.get(edit.sessionId) ?? [];
      own.push(edit);
      unfinished.set(edit.sessionId, own);
    }
    return [...unfinished].flatMap(([sessionId, own]) => {
      if (sessionId === call.sessionId) return [];
      const isThere = +call.at < (lastSigns.get(sessionId) ?? 0);
      const [first, ...rest] = isThere ? own.filter((edit) => +call.at < endOfTurn(edit)) : [];
      if (!first) {
        unfinished.delete(sessionId);
        return [];
      }
      unfinished.set(sessionId, [first, ...rest]);
      return { call, edits: [first, ...rest], running: endOfTurn(first) === Infinity };
    });
  });
}

export const editsByFile = (history: History) => groupBy(editsInCompany(history), ({ file }) => file);

export const linkOf = ({ call, edits }: Intrusion<Call>, through: Link["through"]): Link => ({
  cause: { sessionId: call.sessionId, eventId: call.id },
  effect: { sessionId: edits[0].sessionId, eventId: (edits.at(-1) ?? edits[0]).id },
  through,
});

export const separateWorktrees = ({ worktree }: History): Fix => ({
  action: "manual",
  label: "Give one session a work tree of its own",
  detail: "Start it in the new folder. Sessions in different work trees share no files.",
  command: `git -C ${shellQuote(worktree)} worktree add ${shellQuote(`../${baseName(worktree)}-2`)}`,
});
