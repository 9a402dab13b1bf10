import * as z from "zod";

/** What a loop's state file says. */
export const loopStateSchema = z.object({
  loopId: z.string(),
  path: z.string(),
  /** The folder that the plugin's hook must run in to find the file. */
  folder: z.string(),
  worktree: z.string(),
  plugin: z.string(),
  /** The session that the file names, in a field or in its own name. */
  declaredOwner: z.string().nullable(),
  prompt: z.string(),
  /** What each block quotes, where the hook has words of its own and does not repeat the prompt. */
  cue: z.string().nullable().default(null),
  active: z.boolean(),
  iteration: z.number().nullable(),
  /** 0 is no limit. */
  maxIterations: z.number().nullable(),
  completionPromise: z.string().nullable(),
  /** Why the plugin's hook cannot make sense of the file. */
  damage: z.string().nullable(),
});

export type LoopState = z.infer<typeof loopStateSchema>;

export const loopStatuses = ["active", "ended", "cancelled"] as const;

export interface Loop extends Omit<LoopState, "loopId"> {
  id: string;
  /** `active` for as long as the state file is there. */
  status: (typeof loopStatuses)[number];
  /** The declared owner, else the session that is known to have started it. */
  owner: string | null;
  startedAt: Date;
  /** When its file came to say `active: false`. */
  inactiveSince: Date | null;
  endedAt: Date | null;
  endReason: string | null;
}

/** Stands for the plugin of a `/goal`, which is the client's own. */
export const GOAL_PLUGIN = "Claude Code";

export const isGoal = ({ plugin }: Loop) => plugin === GOAL_PLUGIN;
