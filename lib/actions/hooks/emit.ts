import { unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { describeFault, isDeeperThan, isObject, MAX_DEPTH, parseJson } from "@/domain/text/json";
import { explainSandbox } from "@/lib/actions/install/explain-sandbox";
import { type ClaudePaths, isSafeId, isUuid } from "@/lib/claude/paths";
import { currentSession } from "@/lib/claude/sessions/current";
import { spoolObservation } from "@/lib/home/spool";
import { entriesOf } from "@/lib/platform/files";
import type { Places } from "@/lib/runtime/context";

export const EVENT_NAME_RULE =
  "An event's name is up to 100 letters, digits and . _ - :, and starts with a letter or digit.";

export const isEventName = (name: string) => /^[\p{L}\d][\p{L}\p{M}\d._:-]{0,99}$/u.test(name);

/** Logs a user's own event as `custom.NAME`. Data that is no object is kept as `{ value }`. */
export function emit(places: Places, sessionId: string | null, name: string, data: unknown = {}): void {
  if (!isEventName(name)) throw new Refusal(`Cannot emit "${name}". ${EVENT_NAME_RULE}`);
  // As JSON has it, a Date is a string, and so no object.
  const value: unknown = JSON.parse(JSON.stringify(data) ?? "null");
  const observation = { kind: `custom.${name}`, data: isObject(value) ? value : { value } } as const;
  if (isDeeperThan(MAX_DEPTH, observation))
    throw new Refusal("The data is nested too deeply to be kept. Flatten it.");
  try {
    spoolObservation(places.home, sessionId, observation);
  } catch (error) {
    throw explainSandbox(places, error);
  }
}

/** The same, from JSON text. Text that is not JSON is logged as `json.rejected`, and refused. */
export function emitJson(places: Places, sessionId: string | null, name: string, text: string): void {
  const { value, fault } = parseJson(text.replace(/^\uFEFF/, ""));
  if (fault) {
    const data = { what: "event data", text, place: `emit ${name}`, ...fault } as const;
    spoolObservation(places.home, sessionId, { kind: "json.rejected", data });
    throw new Refusal(`The data is not JSON: ${describeFault(fault)}. Mend it and emit again.`);
  }
  emit(places, sessionId, name, value);
}

/** The session that a script speaks for: the one it names, or else the one it runs in, if any. */
export function sessionOfScript({ env, claude }: Places, named?: string): string | null {
  const id = named || currentSession(claude, env);
  if (!id) return null;
  if (!isSafeId(id)) throw new Refusal(`"${id}" is not a session's id. See \`hookscope sessions\`.`);
  return named && !isUuid(id) ? lengthen(claude, id) : id;
}

/** By the folders that are named after sessions, since a hook must not wait for the database. */
function lengthen(claude: ClaudePaths, id: string): string {
  const names = [claude.sessionFolders, claude.sessionEnv].flatMap(entriesOf).map(({ name }) => name);
  if (names.includes(id)) return id;
  const [match = id, other] = unique(names.filter((name) => name.startsWith(id) && isUuid(name)));
  if (other) throw new Refusal(`More than one session has an id that starts with "${id}". Give more of it.`);
  return match;
}
