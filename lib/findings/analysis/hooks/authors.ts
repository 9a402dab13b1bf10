import { unique } from "@/domain/collections";
import type { EventRow } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { commandOfHook, type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import { shortNameOf } from "@/domain/hooks/name";
import type { TallyKey } from "@/domain/hooks/run";
import type { Session } from "@/domain/sessions/session";
import { hasTool } from "@/lib/claude/dispatch/events";
import { definitionsBehind } from "@/lib/claude/dispatch/match";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import { hooksOf, originOf } from "./session-hooks";

/** The hook behind a run. */
export interface Author {
  identity: string;
  event: string;
  /** Null when the client did not name it, and several can be meant. */
  command: string | null;
  /** "the Stop hook `notify`", or "a Stop hook (`a` or `b`)". */
  title: string;
  /** Empty when it is in no file that is known. */
  definitions: HookDefinition[];
}

export function authorAmong(event: string, definitions: HookDefinition[], named?: string): Author {
  const commands = unique(definitions.map(commandOfHook));
  const command = commands.length === 1 ? (commands[0] ?? null) : named || null;
  const names =
    definitions.length > 0
      ? definitions.map(({ name }) => name)
      : named
        ? [shortNameOf({ command: named })]
        : [];
  const list = unique(names)
    .map((name) => `\`${name}\``)
    .join(" or ");
  const title = command ? `the ${event} hook ${list}` : `a ${event} hook${list && ` (${list})`}`;
  return { identity: JSON.stringify([event, command]), event, command, title, definitions };
}

export function authorOf(history: History, ran: TallyKey, at: Date): Author {
  const session = history.session(ran.sessionId);
  const hooks = session ? hooksOf(history, session, at).filter(({ inEffect }) => inEffect) : [];
  return authorAmong(ran.event, definitionsBehind(ran, hooks), ran.hook);
}

/** Its definitions, as a session has them now. */
export const definitionsNow = (history: History, { event, definitions }: Author, session: Session) =>
  hooksOf(history, session).filter(
    (hook) =>
      hook.inEffect &&
      hook.event === event &&
      definitions.some((was) => commandOfHook(was) === commandOfHook(hook)),
  );

export function isRemoved(history: History, author: Author, sessionId: string): boolean {
  const session = history.session(sessionId);
  return !!session && author.definitions.length > 0 && definitionsNow(history, author, session).length === 0;
}

/** The one plugin or settings file that can be at fault. */
export const culpritOf = ({ definitions }: Author) =>
  unique(definitions.map(originOf)).length === 1 ? definitions[0] : undefined;

export const placeFacts = ({ command, definitions }: Author) =>
  definitions.length > 0
    ? [{ label: command ? "Defined in" : "Could be", value: unique(definitions.map(placeOfHook)).join("\n") }]
    : [];

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

const FIRINGS_READ = 50;

/**
 * For each session that has had the hook since a run, the firings like that run's. Only those count that the
 * transcript has been read beyond, so that an answer which is not on record was not given.
 */
export function laterFirings(history: History, author: Author, run: TallyKey & { at: Date }) {
  return history.sessions(run.at).flatMap((session): { sessionId: string; firings: EventRow[] }[] => {
    const { id: sessionId, clientVersion } = session;
    const isSame = sessionId === run.sessionId;
    const hasIt =
      isSame || definitionsNow(history, author, session).length > 0 || ranIn(history, run, sessionId);
    if (!hasIt || !clientHas(clientVersion ?? NEWEST_CLIENT, "hook-rows")) return [];
    const replies = history.rows(["model.reply"], { sessionId, from: run.at, latest: FIRINGS_READ });
    const [first, last] = [replies[0], replies.at(-1)];
    if (!first || !last) return [];
    // The rows of one firing are written as its hooks finish, so only a reply parts it from the next.
    const span = {
      sessionId,
      from: new Date(+(isSame ? first : run).at + 1),
      to: last.at,
      latest: FIRINGS_READ,
    };
    const isOfTool = hasTool(run.event) && run.tool !== "";
    const firings = history
      .rows([run.event], { ...span, tools: isOfTool ? [run.tool] : undefined })
      .filter(({ label }) => run.event !== "SessionStart" || !run.tool || label === run.tool);
    return [{ sessionId, firings }];
  });
}

const ranIn = (history: History, { event, hook, at }: TallyKey & { at: Date }, sessionId: string) =>
  hook !== "" &&
  history
    .hookTallies({ event, from: at })
    .some((tally) => tally.sessionId === sessionId && tally.hook === hook);
