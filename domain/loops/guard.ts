import * as z from "zod";

/**
 * How the loop guard fell short of withholding a foreign block and nothing else.
 * - `skipped`: the hook did not get its turn at the state file in time, and was not run.
 * - `interrupted`: it was ended early, for the owner's turn or because it had waited for its own.
 * - `mixed`: the block that was withheld had words that may not be the loop's.
 * - `state`: the state file changed, perhaps by this hook, and could not safely be put back.
 */
const lapseSchema = z.enum(["skipped", "interrupted", "mixed", "state"]);

export type Lapse = z.infer<typeof lapseSchema>;

/** The loop guard, or the mod, kept a plugin's Stop hook from holding a session in another's loop. */
export const preventionSchema = z.object({
  owner: z.string(),
  plugin: z.string(),
  stateFile: z.string(),
  prompt: z.string(),
  command: z.string(),
  /** Absent for the loop guard. */
  by: z.literal("mod").optional(),
  hookRan: z.boolean().optional(),
  /** The hook had changed the state file, and that was undone. */
  statePutBack: z.boolean().optional(),
  lapse: lapseSchema.optional(),
  /** With a `mixed` block, the words that were withheld and may be another check's. */
  alsoWithheld: z.string().optional(),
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
  /** The name of the field that counts iterations. */
  counter: string | undefined;
  /** Its counter, which is negative if it counts down: an iteration always adds one. */
  progress: number | null;
  /** Its hook may end it at the next Stop. */
  isNearLimit: boolean;
  promise: string | null;
  /** What its blocks quote, if not the prompt. */
  cue: string | null;
  /** The fields that no iteration changes, for comparing. */
  terms: string;
}

/** What a hook gave the client. */
export interface HookOutput {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** A plugin's Stop hook. */
export interface PluginHook {
  plugin: string;
  root: string;
  command: string;
}
