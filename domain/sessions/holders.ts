import * as z from "zod";

const holderSchema = z.object({
  pid: z.number(),
  start: z.string(),
  /** When its SessionStart was recorded. Absent where only the client's registration names it. */
  heldAt: z.number().optional(),
  running: z.boolean(),
});

export type Holder = z.infer<typeof holderSchema>;

/** The processes that hold a session, or held it, at the same time as another. Empty once there are none. */
export const holdersSchema = z.object({ processes: z.array(holderSchema) });
