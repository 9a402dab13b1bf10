import type * as z from "zod";
import type { Digest } from "@/domain/events/digest";
import type { Fields, Filter } from "./metadata";

/** components/timeline/event-look.ts has the picture for each. */
export type IconName =
  | "agent"
  | "bell"
  | "block"
  | "dot"
  | "folder"
  | "hand"
  | "hook"
  | "json"
  | "loop"
  | "message"
  | "play"
  | "power"
  | "shield"
  | "sparkle"
  | "stop"
  | "task"
  | "tool"
  | "variable";

export interface Look {
  name: string;
  icon: IconName;
  tone?: "accent" | "good" | "warning" | "danger" | "loop";
  /** Its label is a sentence, not a command or a path. */
  prose?: boolean;
}

/** How observations of one kind are stored and shown. */
export interface Kind<Data = Record<string, unknown>> {
  look: Look;
  /** Its label, and whatever else a list shows of it. */
  digest(data: Data): Partial<Digest>;
  /** What metadata-only mode keeps. The result must still have the kind's shape. */
  metadata: Filter | Fields<Data>;
  /** What search indexes. By default, every text but the ids. */
  searchText?(data: Data): string;
  /** The bulk of what a working session sends. It is shown at once, but scans and rules need not hurry. */
  routine?: boolean;
  /** It may carry a tool's input or result, which is the first thing to go at the size limit. */
  toolContent?: boolean;
}

/** A step in a timeline that hookscope adds to the client's own. */
export interface OwnEventKind<Data> extends Kind<Data> {
  schema: z.ZodType<Data>;
  /** Its line in docs/reference.md, as Markdown. */
  manual: string;
}

/** It changes what we know of a session or a loop, but is no step in a timeline. */
export type NoteKind<Data> = Pick<OwnEventKind<NoInfer<Data>>, "metadata" | "routine"> & {
  schema: z.ZodType<Data>;
};

/** Checks a declaration against its schema. */
export const event = <Data>(
  kind: Omit<OwnEventKind<NoInfer<Data>>, "schema"> & { schema: z.ZodType<Data> },
): OwnEventKind<Data> => kind;
export const note = <Data>(kind: NoteKind<Data>) => kind;
