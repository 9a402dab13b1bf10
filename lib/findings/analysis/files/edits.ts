import { isAbsolute, resolve } from "node:path";
import type { EventRow } from "@/domain/events/event";
import { fileEditingTools } from "@/domain/events/payload";
import type { Fix, Link } from "@/domain/findings/finding";
import type { History, Narrowing } from "@/domain/findings/history";
import { isOver, type Session } from "@/domain/sessions/session";
import { baseName } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { sharedByTime } from "@/lib/findings/analysis/shared";
import { turnAt, turnEnds } from "@/lib/findings/analysis/turn-ends";
import type { Lately } from "@/lib/findings/rule";

export type Call = EventRow & { sessionId: string };

/** A call of an editing tool that succeeded. Its `file` is absolute. */
export type Edit = Call & { file: string };

/** Sessions whose lives overlap another's, each with the latest time at which it can have been working. */
export type Company = ReadonlyMap<string, number>;

export function companyOf(sessions: readonly Session[]): Company {
  const lives = sessions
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
}

/** News moves only the end of the turn that it is part of, which may then turn out to be running after all. */
export const intrusionsAffected = sharedByTime((history, since): Lately => {
  const withNews = history.sessions(since).filter(({ lastEventAt }) => lastEventAt >= since);
  const turns = withNews.map((session) => turnAt(history, session, since));
  const earliest = (times: number[]) => new Date(times.reduce((a, b) => Math.min(a, b), +since));
  return {
    from: earliest(turns.map(({ certainUntil }) => certainUntil)),
    reopenedFrom: earliest(turns.map(({ began }) => began)),
  };
});

/** The calls that succeeded, oldest first. */
export function callsOf(history: History, company: Company, narrowing: Narrowing): Call[] {
  if (company.size === 0) return [];
  return history
    .rows(["PostToolUse"], { ...narrowing, sessionIds: [...company.keys()] })
    .filter((row): row is Call => row.sessionId !== null)
    .sort((a, b) => +a.at - +b.at || a.sessionId.localeCompare(b.sessionId));
}

export const editsOf = (history: History, company: Company, narrowing: Narrowing = {}): Edit[] =>
  callsOf(history, company, { ...narrowing, tools: fileEditingTools }).flatMap((call) => {
    const { id, file } = call;
    if (file === null) return [];
    const cwd = isAbsolute(file) ? undefined : history.event("PostToolUse", id)?.data.cwd;
    return { ...call, file: resolve(cwd ?? history.worktree, file) };
  });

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
  company: Company,
  edits: readonly Edit[],
  calls: readonly Intruder[],
): Intrusion<Intruder>[] {
  const endOfTurn = turnEnds(history);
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
      const isThere = +call.at < (company.get(sessionId) ?? 0);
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

/** The incidents that went on until `from` or later. */
export const lasting = <Repeats extends Intrusion<Call>[]>(incidents: Map<string, Repeats>, from?: Date) =>
  [...incidents].filter(([, repeats]) => !from || repeats.some(({ call }) => call.at >= from));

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
