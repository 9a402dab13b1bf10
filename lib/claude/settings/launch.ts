import { delimiter, resolve } from "node:path";
import { unique } from "@/domain/collections";
import type { HookFile } from "@/domain/hooks/hook";
import type { Launch } from "@/domain/sessions/launch";
import { parseJson } from "@/domain/text/json";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import { environmentOf, isLinux, type RunningProcess } from "@/lib/platform/processes";
import { locate } from "@/lib/platform/worktree";
import { createDisk } from "./disk";
import { parseHookFile, readHookFile } from "./hook-file";
import { inlinePlugins, readPlugin } from "./plugins";

const INLINE = "--settings";
const settingSources = ["user", "project", "local"];

/** What `--plugin-dir` and `--settings` add to a session. The latter takes a file, or JSON. */
export function givenFiles(pluginDirs: readonly string[], settings?: string): HookFile[] {
  const disk = createDisk();
  const plugins = unique(pluginDirs.map((folder) => resolve(folder))).flatMap((root) =>
    inlinePlugins(disk, root),
  );
  const files = plugins.flatMap((plugin) => readPlugin(plugin, disk));
  if (settings === undefined) return files;
  const origin = {
    source: "flag" as const,
    plugin: null,
    file: isInline(settings) ? INLINE : resolve(settings),
  };
  return [isInline(settings) ? parseHookFile(origin, settings) : readHookFile(origin), ...files];
}

const isInline = (settings: string) => settings.trimStart().startsWith("{");

/**
 * How a running client was started, and what the files that it was given say about hooks. A client that runs in
 * Node overwrites its command line, and so seems to have had no flags.
 */
export function launchOfClient({ pid, args }: RunningProcess, folder: string, fallback: Env = {}) {
  const env = environmentOf(pid) ?? fallback;
  return { ...readLaunch(args, env, folder), pid, folder, home: env.HOME };
}

/** A path is kept only if it exists, so that nothing of a prompt is ever taken for one. */
export function readLaunch(args: readonly string[], env: Env, folder: string, areSplit = !isLinux()) {
  const words = args.slice(1, args.includes("--") ? args.indexOf("--") : undefined);

  /** `ps` splits a value at its spaces, so there it is the fewest words that make sense. */
  const valuesOf = <Value>(flag: string, read: (text: string) => Value | undefined): Value[] =>
    words.flatMap((word, index) => {
      if (word !== flag && !word.startsWith(`${flag}=`)) return [];
      const rest = [...(word === flag ? [] : [word.slice(flag.length + 1)]), ...words.slice(index + 1)];
      for (let count = 1; count <= (areSplit ? rest.length : 1); count++) {
        const value = read(rest.slice(0, count).join(" "));
        if (value !== undefined) return [value];
      }
      return [];
    });

  // With `--worktree`, the client has left the folder against which it resolved its paths.
  const bases = [folder, env.PWD ?? folder, locate(folder, env.HOME).repository];
  const existing = (path: string) =>
    path ? bases.map((base) => resolve(base, path)).find(statOf) : undefined;
  const json = (text: string) => (isInline(text) && !parseJson(text).fault ? text : undefined);
  const sourcesIn = (text: string) => settingSources.filter((source) => text.includes(source));

  const pluginDirs = unique([
    ...valuesOf("--plugin-dir", existing),
    ...(env.CLAUDE_CODE_PLUGIN_DIRS?.split(delimiter).flatMap((path) => existing(path) ?? []) ?? []),
  ]);
  const settings = valuesOf("--settings", (text) => json(text) ?? existing(text)).at(-1);
  const sources = words.includes("--restricted") ? [] : valuesOf("--setting-sources", sourcesIn).at(-1);
  const isOn = (value = "") => /^(?:1|true|yes|on)$/i.test(value);
  const bare =
    words.some((word) => word === "--bare" || word === "--safe-mode") ||
    isOn(env.CLAUDE_CODE_SIMPLE) ||
    isOn(env.CLAUDE_CODE_SAFE_MODE);

  const launch: Launch = {
    pluginDirs,
    ...(settings && { settings: isInline(settings) ? INLINE : settings }),
    ...(sources && { settingSources: sources }),
    ...(bare && { bare }),
  };
  // A manifest with no hooks stays, because its plugin displaces an installed one of that name.
  return { ...launch, files: givenFiles(pluginDirs, settings).filter(({ exists }) => exists) };
}
