import * as z from "zod";
import type { Observation } from "@/domain/events/observation";
import { type DataOf, dataOf, isOwnKind } from "@/domain/kinds";
import { isDeeperThan, isObject, MAX_DEPTH, parseJson } from "@/domain/text/json";
import type { SpoolRecord } from "@/lib/home/spool";
import { startOf } from "@/lib/ingest/shorten";

export type SpoolObservation = Pick<Observation, "source" | "sessionId" | "agentId" | "kind" | "data">;

export const MAX_REJECTED_TEXT = 100_000;

const name = z.string().min(1).max(200);
const payloadHead = z.object({
  session_id: name,
  hook_event_name: name.refine((kind) => !isOwnKind(kind)),
  agent_id: name.optional().catch(undefined),
});
const ownObservationSchema = z.object({
  sessionId: name.nullable(),
  kind: name,
  data: z.record(z.string(), z.unknown()),
});

/** What a spool record says. One that cannot be understood becomes `json.rejected`; nothing throws. */
export function readRecord({ body, trailer, cut, fault: unfit }: SpoolRecord): SpoolObservation {
  const text = new TextDecoder().decode(body);

  function reject(fault: Pick<DataOf<"json.rejected">, "reason" | "line" | "column">): SpoolObservation {
    const [, named] = /"session_id"\s*:\s*"([\w.-]{1,200})"/.exec(text) ?? [];
    return {
      source: "payload",
      sessionId: named ?? trailer.session ?? null,
      kind: "json.rejected",
      data: {
        what: "payload",
        text: startOf(text, MAX_REJECTED_TEXT),
        place: trailer.event ?? "a hook",
        ...fault,
      },
    };
  }

  if (unfit) return reject({ reason: unfit });
  const { value, fault } = parseJson(text);
  if (fault) return reject(cut ? { reason: "cut short: the disk was full, or its hook was killed" } : fault);
  if (!isObject(value)) return reject({ reason: "not a JSON object" });
  if (isDeeperThan(MAX_DEPTH, value)) return reject({ reason: `nested more than ${MAX_DEPTH} levels deep` });

  try {
    if (trailer.type === "fact") {
      const observation = ownObservationSchema.parse(value);
      dataOf(observation.kind, observation.data);
      return { source: "hookscope", ...observation };
    }
    const head = payloadHead.parse(value);
    return {
      source: "payload",
      sessionId: head.session_id,
      agentId: head.agent_id,
      kind: head.hook_event_name,
      data: value,
    };
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    return reject({ reason: `${error.issues[0]?.path.join(".")} is missing or invalid` });
  }
}
