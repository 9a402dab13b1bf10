import * as z from "zod";
import type { Observation } from "@/domain/events/observation";
import type { Transcript } from "./files";
import type { Row } from "./row";

/** What reading a row needs to know of the rows before it. It is stored between readings. */
export const memorySchema = z.object({
  /** The time of the last row of the conversation, and of the model's last. */
  lastAt: z.number().optional(),
  repliedAt: z.number().optional(),
  /** A Stop has been seen since the model last replied. */
  stopped: z.boolean().optional(),
  /** The key of the last block, whose hook the next row may name. */
  lastBlock: z.string().optional(),
  /** The latest runs of hooks, which a later row may tell more of. */
  runs: z
    .array(z.object({ of: z.string(), nth: z.number(), ms: z.number().optional(), blocked: z.boolean() }))
    .optional(),
  /** The parts of answers that have been seen in a run's output, and whose own rows are still to come. */
  expected: z
    .array(z.object({ mark: z.string(), key: z.string().optional(), command: z.string().optional() }))
    .optional(),
  /** The run of the last row, if its output is not shown, and the last part of its answer so far. */
  open: z
    .object({
      key: z.string(),
      event: z.string(),
      toolUseId: z.string().optional(),
      part: z.number(),
      denied: z.boolean().optional(),
    })
    .optional(),
  /** Cancelled runs that will prove to be timeouts if the turn goes on. */
  cancelled: z
    .array(z.object({ key: z.string(), event: z.string(), firing: z.string().optional() }))
    .optional(),
  /** Tool calls that have no result yet, by id. */
  calls: z
    .record(z.string(), z.object({ name: z.string().optional(), input: z.unknown().optional() }))
    .default({}),
  /** When a `-p` client first took a prompt: a fork's rows from before then are its parent's. */
  beganAt: z.number().optional(),
  inheriting: z.boolean().optional(),
  /** What has been noted of the session, so that only changes are noted again. */
  noted: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
});

export type Memory = z.infer<typeof memorySchema>;

export interface Reading {
  row: Row;
  at: number;
  transcript: Transcript;
  memory: Memory;
}

/** What a row says. The reader adds where and when. */
export type RowObservation = Pick<Observation, "kind" | "data" | "key"> & { since?: number };
