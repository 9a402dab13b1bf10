import * as z from "zod";

/** Every kind of thing that a session leaves behind, and what a person calls it. */
export const leftoverNouns = {
  "session-folder": "session folder",
  "loop-state": "loop state",
  "temp-folder": "temp folder",
  "session-env": "env folder",
  tasks: "task list",
  todos: "todo list",
  "debug-log": "debug log",
} as const;

export type LeftoverKind = keyof typeof leftoverNouns;

export const leftoverKinds = Object.keys(leftoverNouns) as LeftoverKind[];

export const leftoverSchema = z.object({
  /** Where it is or, once in the trash, where it was. */
  path: z.string(),
  kind: z.enum(leftoverKinds),
  /** Disk use: allocated blocks, with no symlink followed. */
  bytes: z.number(),
  /** Null for loop state whose owner is not known. */
  sessionId: z.string().nullable(),
  project: z.string().nullable(),
  /** Why it may go, or why it is kept: a phrase such as "its session ended". */
  reason: z.string(),
  /** What a resume of its session would miss, as a sentence. */
  warning: z.string().optional(),
  /** It is kept only because its session's state is unknown, so it goes if that session is picked. */
  goesByName: z.boolean().optional(),
  /** What `--older-than` counts from. A cancelled loop has none. */
  lastEventAt: z.coerce.date().optional(),
  loopId: z.string().optional(),
  /** The loop of ours that carries an isolated loop on. */
  successor: z.object({ path: z.string(), loopId: z.string() }).optional(),
});

export type Leftover = z.infer<typeof leftoverSchema>;

export const TRASH_DAYS = 7;

export const trashItemSchema = leftoverSchema
  .extend({
    id: z.string(),
    trashedAt: z.coerce.date(),
    /** Where it is now. */
    storedAt: z.string(),
    /** Its deletion has begun, so it can no longer be restored. */
    halfDeleted: z.boolean().optional(),
  })
  .transform((item) => ({
    ...item,
    expiresAt: new Date(item.trashedAt.getTime() + TRASH_DAYS * 86_400_000),
  }));

export type TrashItem = z.infer<typeof trashItemSchema>;

export interface Leftovers {
  /** What may be reaped, largest first. */
  leftovers: Leftover[];
  /** What is left alone, such as a live session's folder. */
  kept: Leftover[];
}

/** All that the console knows at one time, which also names the list. */
export type Inventory = Leftovers & { trash: TrashItem[]; at: number };

export interface SizingProgress {
  done: number;
  total: number;
}

export interface Reaped {
  /** In the trash, where they take up as much space as before. */
  moved: TrashItem[];
  /** Gone for good: only these have freed space. */
  deleted: Leftover[];
  /** Asked for and left in place. `failed` tells an error from a leftover that may no longer go. */
  skipped: { path: string; reason: string; failed: boolean }[];
}

export const totalBytes = (items: readonly { bytes: number }[]) =>
  items.reduce((total, { bytes }) => total + bytes, 0);

export const largestFirst = (a: Leftover, b: Leftover) => b.bytes - a.bytes || (a.path < b.path ? -1 : 1);
