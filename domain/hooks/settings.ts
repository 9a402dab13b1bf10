import * as z from "zod";
import { groupBy, unique } from "@/domain/collections";
import { launchOf } from "@/domain/sessions/launch";
import type { Session } from "@/domain/sessions/session";
import { definitionsOf, layered } from "./definitions";
import { goalHooks } from "./goal";
import { type HookDefinition, hookFileSchema } from "./hook";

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
  /** It came from a command line, and holds only for the sessions whose launch has this mark. */
  given: z.string().optional(),
  /** An earlier scan found nothing of it. */
  appeared: z.boolean().optional(),
  /** When the scan saw it. Changes that one scan saw count as one step. */
  seenAt: z.number(),
});

export type SettingsChange = z.infer<typeof settingsChangeSchema>;

export interface SettingsVersion extends SettingsChange {
  event: { id: number; at: Date; sessionId: null };
}

/** One plugin's folder can be installed for several projects. */
export const keyOfFile = ({
  file,
  folder,
  plugin,
  given,
}: Pick<SettingsChange, "file" | "folder" | "plugin" | "given">) =>
  JSON.stringify([file, folder, plugin?.name, given]);

export const latestOf = (versions: readonly SettingsVersion[]): SettingsVersion[] => [
  ...new Map(versions.map((version) => [keyOfFile(version), version])).values(),
];

/** The files that apply in a project or, for null, in any folder, to a session that was launched with none. */
export const filesFor = (files: readonly SettingsVersion[], project: string | null): SettingsVersion[] =>
  layered(
    files.filter(({ folder }) => folder === null),
    files
      .filter(({ folder, given }) => folder !== null && folder === project && !given)
      // The repository's local settings lie under the folder's own, in whatever order they were logged.
      .sort((a, b) => Number(!a.since) - Number(!b.since)),
  );

/** The `CLAUDE_CONFIG_DIR` that a transcript lies in, as its client named it. */
export const configDirOfTranscript = (transcript: string | null) =>
  /^(\/.*)\/projects\/[^/]+\/[^/]+\.jsonl$/.exec(transcript ?? "")?.[1];

/** Naming hooks takes a parse of each command, and most sessions of a work tree have the same ones. */
const definitionsByFiles = new WeakMap<readonly SettingsVersion[], Map<string, HookDefinition[]>>();

/** The files that held for a session at a time. One that the very first scan found is taken to have always been so. */
function filesAt(versions: readonly SettingsVersion[], session: Session, at?: Date): SettingsVersion[] {
  const launch = launchOf(session, at);
  const named = configDirOfTranscript(session.transcript);
  // A container can know the config dir by another path.
  const config = versions.find(({ folder, worktree }) => folder === null && worktree === named)?.worktree;
  const seen = versions.filter(
    ({ folder, worktree, given }) =>
      (!given || given === launch?.given) && (folder !== null || !config || worktree === config),
  );
  const then = [...groupBy(seen, keyOfFile).values()].flatMap(
    (same) => same.findLast(({ event }) => !at || event.at <= at) ?? (same[0].appeared ? [] : same[0]),
  );
  return [...filesFor(then, session.project), ...then.filter(({ given }) => given)];
}

/** The versions that held at some time in a session's life, in their order. */
export function versionsDuring(versions: readonly SettingsVersion[], session: Session): SettingsVersion[] {
  const { startedAt, lastEventAt, launches } = session;
  const changes = [...versions.map(({ event }) => +event.at), ...(launches ?? []).map(({ at }) => at)];
  const times = unique([+startedAt, ...changes.filter((at) => +startedAt < at && at <= +lastEventAt)]);
  const held = new Set(times.flatMap((at) => filesAt(versions, session, new Date(at))));
  return versions.filter((version) => held.has(version));
}

/** The hooks that a session had at a time or, with none given, has now. */
export function hooksAt(versions: readonly SettingsVersion[], session: Session, at?: Date): HookDefinition[] {
  const launch = launchOf(session, at);
  const files = filesAt(versions, session, at);
  const { clientVersion } = session;
  const known = definitionsByFiles.get(versions) ?? new Map<string, HookDefinition[]>();
  const key = JSON.stringify([
    files.map(({ event }) => event.id),
    launch?.settingSources,
    launch?.bare,
    clientVersion,
  ]);
  const defined = known.get(key) ?? definitionsOf(files, { launch, clientVersion });
  definitionsByFiles.set(versions, known.set(key, defined));
  return [...defined, ...goalHooks(session.goals, at)];
}
