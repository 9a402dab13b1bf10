/*
 * What the mod (hooks/mod/) and its referee (lib/actions/loops/mod/) say to each other at one Stop, a line of JSON
 * each, by turns. The mod runs inside the client, so nothing here may import anything.
 *
 *     ModStop    ─▶   before the hooks run
 *                ◀─   Opening
 *     HooksDone  ─▶   if the referee follows this Stop
 *                ◀─   Ruling, once the state is back
 *     Choice     ─▶   if the session is held
 *                ◀─   "logged"
 */

/** Its folder in `skills/`, and its name as a plugin. */
export const MOD_NAME = "hookscope-mod";

/** In the scripts folder, once a session under the loop guard has had a plugin's Stop hook that it cannot cover. */
export const UNGUARDED_MARK = "unguarded.seen";

/** The referee sends an empty line this often, to show that it is waiting and not stuck. */
export const HEARTBEAT_MS = 1000;

export interface ModStop {
  sessionId: string;
  cwd: string;
  lastMessage: string;
  /** The files that may be an ownerless loop's. */
  paths: string[];
  /** False where there is nobody to ask, and no `--guard`. It then only takes its turn at the files. */
  mayAct: boolean;
}

export interface Opening {
  follows: boolean;
  /** The loop guard has every hook that could be a loop's in this session. */
  isGuarded?: boolean;
}

/** The answers of all Stop hooks, as the client folds them into one. */
export interface StopResult {
  /** Of several blocks, only the last to finish. */
  block?: string;
  additionalContext?: string[];
  preventContinuation?: true;
}

export interface HooksDone {
  result: StopResult;
  /** Another mod has had its say in the result. */
  hasOtherMods: boolean;
}

/** A Stop that is blocked for another session's loop. */
export interface Hold {
  /** The same at every Stop for which this loop holds this session. */
  key: string;
  owner: string;
  question: string;
  /** The words by which the loop's block is known. */
  cues: string[];
  /** No other hook can have answered. */
  isAlone: boolean;
}

export interface Ruling {
  hold?: Hold;
  /** For the terminal. */
  note?: string;
}

/** `unanswered` leaves all as it would have been without the mod. */
export type Choice = "stop" | "join" | "unanswered";
