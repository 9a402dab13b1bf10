import * as z from "zod";

/** Every kind of thing that a session leaves behind, and what a person calls it. */
export const leftoverNouns = {
  "session-folder": "session folder",
  "loop-state": "loop state",
} as const;

export type LeftoverKind = keyof typeof leftoverNouns;

export const leftoverSchema = z.object({
  /** Where it is or, once in the trash, where it was. */
  path: z.string(),
  kind: z.enum(Object.keys(leftoverNouns) as LeftoverKind[]),
  /** Disk use: allocated blocks, with no symlink followed. */
  bytes: z.number(),
  /** Null for loop state whose owner is not known. */
  sessionId: z.string().nullable(),
  project: z.string().nullable(),
  /** Why it may go, or why it is kept: a phrase such as "its session ended". */
  reason: z.string(),
  /** What `--older-than` counts from. A cancelled loop has none. */
  lastEventAt: z.coerce.date().optional(),
  loopId: z.string().optional(),
  /** The loop of ours that carries an isolated loop on. */
  successor: z.object({ path: z.string(), loopId: z.string() }).optional(),
});

export type Leftover = z.infer<typeof leftoverSchema>;

export const trashItemSchema = leftoverSchema.extend({
  id: z.string(),
  trashedAt: z.coerce.date(),
  /** Where it is now. */
  storedAt: z.string(),
});

export type TrashItem = z.infer<typeof trashItemSchema>;

export interface Leftovers {
  /** What may be reaped, largest first. */
  leftovers: Leftover[];
  /** What is left alone, such as a live session's folder. */
  kept: Leftover[];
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
