import * as z from "zod";

/** A process that holds a session. */
export const processIdentitySchema = z.object({
  pid: z.number(),
  /** Tells this process from a later one with its pid. Opaque: it is only ever compared. */
  start: z.string(),
  host: z.string(),
  namespace: z.string(),
});

export type ProcessIdentity = z.infer<typeof processIdentitySchema>;
