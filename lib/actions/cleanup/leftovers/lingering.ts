import { endReasonsOf, holdersOf } from "@/db/queries/holders";
import type { Session } from "@/domain/sessions/session";
import type { Objection } from "./candidate";

/** After any other SessionEnd, such as that of `/clear` or `/resume`, the process goes on. */
const exits = ["other", "prompt_input_exit", "logout"];

const repositoryOf = (session?: Session) => session?.repository ?? session?.worktree;

/** A client goes on writing under an id that it no longer holds, for as long as its process lives. */
export const lingeringWriter: Objection = ({ db, survey, clients }, { kind, session, changedAt }) => {
  const reasons = session ? endReasonsOf(db, session.id) : [];
  if (reasons.length > 0 && reasons.every((reason) => exits.includes(reason ?? ""))) return undefined;

  const states = session ? holdersOf(db, session.id).map(survey.stateOf) : [];
  if (states.includes("running")) return "the process that held its session still writes here";
  const doubt = "a running client may have held its session, and still write here";
  if (reasons.length > 0 && states.includes("invisible")) return doubt;
  if (states.length > 0) return undefined;

  // With no hooks, nothing says which process it was. Any that is old enough will do.
  const lastSign = Math.max(changedAt.getTime(), session?.lastEventAt.getTime() ?? 0);
  // A client's first lines go to a log under an id that never becomes a session, so no hook sees it.
  const isStartupLog = kind === "debug-log" && !session;
  const mayHaveHeld = clients.some((client) => {
    const [theirs, ours] = [repositoryOf(client.session), repositoryOf(session)];
    const isElsewhere = theirs && ours && theirs !== ours;
    return client.startedAt.getTime() <= lastSign && !isElsewhere && (isStartupLog || !client.seenStarting);
  });
  return mayHaveHeld ? doubt : undefined;
};
