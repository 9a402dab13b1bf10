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
  "hook-state": "hook state",
} as const;

export type LeftoverKind = keyof typeof leftoverNouns;

export const leftoverKinds = Object.keys(leftoverNouns) as LeftoverKind[];

/** A hook's state is never searched for. It gets into the trash only through a finding. */
export type ReapableKind = Exclude<LeftoverKind, "hook-state">;

export const reapableKinds = leftoverKinds.filter((kind) => kind !== "hook-state");

export const leftoverSchema = z.object({
  /** Where it is or, once in the trash, where it was. */
  path: z.string(),
  kind: z.enum(leftoverKinds),
  /** The disk space that deleting it frees. */
  bytes: z.number(),
  /** Null for loop state whose owner is not known. */
  sessionId: z.string().nullable(),
  project: z.string().nullable(),
  /** Why it may go, or why it is kept: a phrase such as "its session ended". */
  reason: z.string(),
  /** What a resume of its session would miss, as a sentence. With one, it goes only when it is picked. */
  warning: z.string().optional(),
  /** It is kept only because its session's state is unknown, so it goes if that session is picked. */
  goesByName: z.boolean().optional(),
  /** What `--older-than` counts from. A cancelled loop has none. */
  lastEventAt: z.coerce.date().optional(),
  /** The newest change to anything in it, when it was measured. */
  changedAt: z.coerce.date().optional(),
  /** A person had it reaped. */
  askedFor: z.boolean().optional(),
  /** The same for all that one reap moved to the trash. */
  reapId: z.string().optional(),
  loopId: z.string().optional(),
  /** The loop of ours that carries an isolated loop on. */
  successor: z.object({ path: z.string(), loopId: z.string() }).optional(),
});

export type Leftover = z.infer<typeof leftoverSchema>;

export const TRASH_DAYS = 7;

export const trashItemSchema = leftoverSchema.extend({
  id: z.string(),
  trashedAt: z.coerce.date(),
  /** Where it is now. */
  storedAt: z.string(),
  /** Its deletion has begun, so it can no longer be restored. */
  halfDeleted: z.boolean().optional(),
});

export type TrashItem = z.infer<typeof trashItemSchema>;

/** With no `expiresAt`, it stays until somebody restores or deletes it. */
export type ListedTrashItem = TrashItem & { expiresAt: Date | null };

export interface Leftovers {
  /** What may be reaped, largest first. */
  leftovers: Leftover[];
  /** What may be reaped once it is picked, since a resume would miss it. */
  heldBack: Leftover[];
  /** What is left alone, such as a live session's folder. */
  kept: Leftover[];
}

/** All that the console knows at one time, which also names the list. */
export type Inventory = Leftovers & { trash: ListedTrashItem[]; at: number };

export interface SizingProgress {
  done: number;
  total: number;
}

export interface Reaped {
  /** In the trash, where they take up as much space as before. */
  moved: ListedTrashItem[];
  /** Gone for good: only these have freed space. */
  deleted: Leftover[];
  /** Left in place because a resume would miss them, and they were not picked. */
  heldBack: Leftover[];
  /** Asked for and left in place. `failed` tells an error from a leftover that may no longer go. */
  skipped: { path: string; reason: string; failed: boolean }[];
}

export const totalBytes = (items: readonly { bytes: number }[]) =>
  items.reduce((total, { bytes }) => total + bytes, 0);

export const largestFirst = (a: Leftover, b: Leftover) => b.bytes - a.bytes || (a.path < b.path ? -1 : 1);
