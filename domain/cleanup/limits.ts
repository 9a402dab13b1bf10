import * as z from "zod";

/** Null is no limit. */
export const retentionSchema = z.strictObject({
  days: z.number().min(1).nullable().default(90),
  gigabytes: z.number().positive().nullable().default(2),
});

export type Retention = z.infer<typeof retentionSchema>;

/** What one application of the limits took. */
export const pruneSchema = z.object({
  expiredSessions: z.number(),
  /** Of no session. */
  expiredEvents: z.number(),
  /** They stay, without their tool content. */
  shedEvents: z.number(),
  /** For the size limit. */
  droppedSessions: z.number(),
  freedBytes: z.number(),
  /** By how much the database was still over its limit afterwards. */
  excessBytes: z.number(),
});

export type Prune = z.infer<typeof pruneSchema>;
