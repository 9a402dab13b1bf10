import { readFileSync } from "node:fs";
import { Refusal } from "@/domain/errors";
import type { OwnObservation } from "@/domain/kinds";
import { emit, sessionOfScript } from "@/lib/actions/hooks/emit";
import { exportFromHook } from "@/lib/actions/hooks/export-variable";
import { explainSandbox } from "@/lib/actions/install/explain-sandbox";
import { isSafeId } from "@/lib/claude/paths";
import { makeSessionFolder } from "@/lib/claude/sessions/folder";
import { spoolObservation } from "@/lib/home/spool";
import { placesOf } from "@/lib/runtime/context";
import { parsePayload } from "./payload";
import type { EventName, HookInput, Payload, Session } from "./types";

export type * from "./types";

/**
 * Reads the hook's payload from standard input, and checks that it is for one of `events`, if any are named.
 * Bad input is logged as `json.rejected`, and throws.
 */
export function readHook<Event extends EventName = string>(...events: Event[]): HookInput<Event> {
  const text = new TextDecoder().decode(readFileSync(0));
  const parsed = parsePayload(text, events);
  if (!parsed.fault) {
    return { payload: parsed.payload as Payload<Event>, session: openSession(parsed.payload.session_id) };
  }

  const { fault, sessionId } = parsed;
  const isNamed = typeof sessionId === "string" && isSafeId(sessionId);
  log(isNamed ? sessionId : sessionOfScript(placesOf(process.env)), {
    kind: "json.rejected",
    data: { what: "payload", text, place: events.join(", ") || "a hook", ...fault },
  });
  const place = fault.line ? ` at line ${fault.line}, column ${fault.column}` : "";
  throw new Refusal(`Standard input is not the payload that this hook needs: ${fault.reason}${place}.`);
}

/** For a script that has no payload: the session with this id, or else the one that the script runs in. */
export function openSession(sessionId?: string): Session {
  const places = placesOf(process.env);
  const id = sessionOfScript(places, sessionId);
  if (!id) throw new Refusal("This script runs in no session. Give openSession an id.");

  return {
    id,
    emit: (name, data) => emit(places, id, name, data),
    exportVariable(name, value) {
      if (!/^[A-Za-z_]\w*$/.test(name)) {
        throw new Refusal(`Cannot export "${name}". A name is letters, digits and _, with no digit first.`);
      }
      if (typeof value !== "string" || value.includes("\0")) {
        throw new Refusal(`Cannot export ${name}. Its value must be a string with no NUL in it.`);
      }
      return exportFromHook(places.env, name, value, (observation) => log(id, observation));
    },
    folder() {
      const root = places.claude.sessionFolders;
      try {
        const folder = makeSessionFolder(root, id);
        if (folder) return folder;
      } catch (error) {
        throw explainSandbox(places, error);
      }
      throw new Refusal(`No folder of yours can be made in ${root}. Set HOOKSCOPE_SESSIONS_DIR to another.`);
    },
    async addTask(task) {
      // Only a hook that adds a task pays for setting up zod and the lock.
      const { addTask } = await import("@/lib/actions/tasks/add");
      return addTask(places, { ...task, sessionId: id });
    },
  };
}

function log(sessionId: string | null, observation: OwnObservation): void {
  try {
    spoolObservation(placesOf(process.env).home, sessionId, observation);
  } catch {
    // A spool that cannot be written must not fail the hook, nor hide its own error.
  }
}
