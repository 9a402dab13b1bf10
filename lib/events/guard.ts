import * as z from "zod";

/** The first client that is known to let the tap tell a hook from an MCP server. */
export const TAP_SINCE = "2.1.358";

/** A plugin's Stop hook that the guard did not run, because its loop is another session's. */
export const preventionSchema = z.object({
  owner: z.string(),
  plugin: z.string(),
  stateFile: z.string(),
  prompt: z.string(),
  command: z.string(),
});

export type Prevention = z.infer<typeof preventionSchema>;

/** A file that lies where loops keep their state. It may as well be a plugin's settings. */
export interface StateFile {
  path: string;
  declaredOwner: string | null;
  prompt: string;
  /** Its format is a known loop's, or it has the fields that only a running loop needs. */
  loopShaped: boolean;
  /** Only where the file says so: each iteration may rewrite it, and so move every other time that it has. */
  startedAt: Date | null;
  modifiedAt: Date;
}

/** A plugin's Stop hook that is about to run. */
export interface PluginHook {
  plugin: string;
  root: string;
  command: string;
}
