import * as z from "zod";

/** What a client's command line says about hooks. Nothing else of it is kept: it also holds the prompt. */
export const launchSchema = z.object({
  /** The client's process. */
  pid: z.number().optional(),
  /** Each `--plugin-dir`, as an absolute path. */
  pluginDirs: z.array(z.string()),
  /** The file that `--settings` names, or `--settings` itself for JSON given in place. */
  settings: z.string().optional(),
  /** `--setting-sources`: the only ones of `user`, `project` and `local` that are read. */
  settingSources: z.array(z.string()).optional(),
  /** `--bare` or `--safe-mode`, under which the client runs only an administrator's hooks. */
  bare: z.boolean().optional(),
  /** Marks the versions of the files that `pluginDirs` and `settings` led to. */
  given: z.string().optional(),
});

export type Launch = z.infer<typeof launchSchema>;

/** A session may be resumed with other flags. The time is in milliseconds. */
export type TimedLaunch = Launch & { at: number };

/** Undefined when no launch of the session was seen. With no time given, the latest. */
export const launchOf = ({ launches }: { launches: readonly TimedLaunch[] | null }, at?: Date) =>
  launches?.findLast((launch) => !at || launch.at <= +at) ?? launches?.[0];
