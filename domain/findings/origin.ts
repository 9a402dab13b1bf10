import * as z from "zod";

/** What a hook can say to a session. */
export const sayings = ["block", "denial", "context", "rewrite"] as const;

/** What a session did that words can come from. A `command` is a slash command, or a script that Bash ran. */
export const deeds = ["prompt", "reply", "write", "command", "hook"] as const;

/** What shows that the two belong together. A `flag` is state that the hook reads, and says nothing of. */
export const ties = ["words", "file name", "session id", "flag"] as const;

export type SayingKind = (typeof sayings)[number];
export type DeedKind = (typeof deeds)[number];

/** The way from one session to what a hook said to another. */
export const originSchema = z.object({
  owner: z.string(),
  /** The owner's event that it goes back to, and what that was. */
  sourceId: z.number(),
  source: z.enum(deeds),
  tie: z.enum(ties),
  /** What crossed, as the hook put it. */
  words: z.string(),
  /** The file that carried it, by its full path, where one can be shown. */
  carrier: z.string().nullable(),
  /** The carrier is a plugin's or a hook's own state, and no part of anybody's work. */
  carrierIsState: z.boolean(),
});

export type Origin = z.infer<typeof originSchema>;

/** The origin of one event, which need be no finding: a memory plugin recalls ended sessions on purpose. */
export interface EventOrigin extends Origin {
  said: SayingKind;
  /** How the owner stood to the session at the time. */
  standing: "running" | "ended" | "other project";
}

/** A file that a scan found to have to do with something that a hook had just said. */
const fileTraceSchema = z.object({
  path: z.string(),
  writtenAt: z.number(),
  /** Null where the file system does not tell. */
  bornAt: z.number().nullable(),
  /** The passages of the hook's text that are in it, and the files named there that it points at. */
  holds: z.array(z.string()),
  marks: z.array(z.string()),
  sessionIds: z.array(z.string()),
  /** The hook's code spells its name. */
  isRead: z.boolean().default(false),
  /** But the code shows that it would have said the same without this file. */
  isAside: z.boolean().optional(),
  bytes: z.number().optional(),
  /** Of a state file that the hook reads: its values that are in the hook's text and not in its code. */
  values: z.array(z.string()).default([]),
});

export type FileTrace = z.infer<typeof fileTraceSchema>;

export const tracesSchema = z.object({
  saying: z.string(),
  files: z.array(fileTraceSchema),
  /** The other sessions that were live. One that is killed later leaves no sign of how long it lived. */
  live: z.array(z.string()).default([]),
});
