import * as z from "zod";
import { groupBy } from "@/domain/collections";
import type { Session } from "@/domain/sessions/session";
import { definitionsOf, type HookDefinition, hookFileSchema } from "./hook";

/** What a file says about hooks, from one change to the next. */
export const settingsChangeSchema = hookFileSchema.extend({
  /** The project whose file it is. Null when it applies to every project. */
  folder: z.string().nullable(),
  /** The project's work tree, or else Claude Code's config folder, which stands in for one. */
  worktree: z.string(),
  /** What `~` means in its commands. */
  home: z.string().optional(),
  /** The events that `hookscope install` put our hooks on in this file. */
  installed: z.array(z.string()).optional(),
  /** Those of our scripts that have gone since. Only one of the installed files tells of them. */
  missingScripts: z.array(z.string()).optional(),
  /** It has the tap, and the loop guard is switched on. */
  guard: z.boolean().optional(),
  /** When the scan saw it. Changes that one scan saw count as one step. */
  seenAt: z.number(),
});

export type SettingsChange = z.infer<typeof settingsChangeSchema>;

export interface SettingsVersion extends SettingsChange {
  event: { id: number; at: Date; sessionId: null };
}

/** One plugin's folder can be installed for several projects. */
export const keyOfFile = ({ file, folder, plugin }: Pick<SettingsChange, "file" | "folder" | "plugin">) =>
  JSON.stringify([file, folder, plugin?.name]);

export const latestOf = (versions: readonly SettingsVersion[]): SettingsVersion[] => [
  ...new Map(versions.map((version) => [keyOfFile(version), version])).values(),
];

/** The files that apply in a project or, for null, in any folder. A project's own install of a plugin wins. */
export function filesFor(files: readonly SettingsVersion[], project: string | null): SettingsVersion[] {
  const own = files.filter(({ folder }) => folder !== null && folder === project);
  const plugins = new Set(own.flatMap(({ exists, plugin }) => (exists && plugin ? plugin.name : [])));
  const common = files.filter(
    ({ folder, plugin }) => folder === null && !(plugin && plugins.has(plugin.name)),
  );
  return [...common, ...own];
}

/**
 * The hooks that a session had at a time or, with none given, has now. Before a file was first seen, it is taken
 * to have been as it was then.
 */
export function hooksAt(versions: readonly SettingsVersion[], session: Session, at?: Date): HookDefinition[] {
  const then = Array.from(
    groupBy(versions, keyOfFile).values(),
    (same) => same.findLast(({ event }) => !at || event.at <= at) ?? same[0],
  );
  return definitionsOf(filesFor(then, session.project));
}
