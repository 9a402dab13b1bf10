import { lstatSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { oneLine, relativeTo } from "@/domain/text/format";
import { attempt, entriesOf } from "@/lib/platform/files";
import type { RecordedWorld } from "@/lib/testing/recorded-world";
import { endProcesses } from "@/lib/testing/teardown";
import type { Copy } from "./copy";

/** What the client, git, package managers and hookscope itself keep in a world. */
const NOT_A_HOOKS = [
  /(?:^|\/)(?:node_modules|__pycache__|[\w.-]*venv)$/,
  /^home\/(?:hookscope data|\.claude\.json.*|\.npm|\.bun|\.local\/(?:lib|share\/uv))$/,
  /^home\/(?:\.cache|Library\/Caches)\/(?:uv|pip|node.*|claude(?:-cli-nodejs)?)$/,
  /^home\/\.claude\/(?:\..*|hookscope|projects|sessions|session-env|shell-snapshots|file-history|todos|tasks|plans|debug|backups|statsig|telemetry|cache|rm-guard|history\.jsonl|plugins\/(?:[^/]+\.json|store\/.*_builtin-.*))$/,
  /^tmp\/(?:claude(?:-\d+|-sessions|-settings-\w+\.json|-\w+-cwd)?|hookscope.*|uv-\w+\.lock|node-compile-cache|cc-socks)$/,
  /^project\/\.git\/(?:objects|refs|logs|index|\w*HEAD|COMMIT_EDITMSG)$/,
];

const FOLDER = "folder";

/** Each path, with something that changes when its content does. */
export type Snapshot = Map<string, string>;

export const changesBetween = (before: Snapshot, after: Snapshot): string[] =>
  [...new Set([...after.keys(), ...before.keys()])].filter(
    (path) => before.get(path) !== after.get(path) && after.get(path) !== FOLDER,
  );

/** Keeps track of the files and processes that hooks and commands leave in a world. */
export function watchTraces(world: RecordedWorld, copy: Copy) {
  function snapshot(folder = world.root, found: Snapshot = new Map()): Snapshot {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (NOT_A_HOOKS.some((pattern) => pattern.test(relativeTo(world.root, path)))) continue;
      const stats = entry.isDirectory() ? undefined : attempt(() => lstatSync(path));
      found.set(path, stats ? `${stats.size} ${stats.mtimeMs}` : FOLDER);
      if (entry.isDirectory()) snapshot(path, found);
    }
    return found;
  }

  let start = snapshot();
  const left = { files: new Set<string>(), processes: new Set<string>() };
  /** The files of the made-up calls. */
  const madeUp = new Set<string>();

  /** Notes what the sessions, which have all ended, left behind, and takes it away. */
  function clear(): void {
    for (const { args } of world.processes()) {
      const command = args.join(" ");
      if (!/\/hookscope(?:\/|\.cjs)|^tee /.test(command)) left.processes.add(oneLine(command));
    }
    endProcesses(world);
    const now = snapshot();
    for (const path of changesBetween(start, now)) {
      if (now.has(path) && !madeUp.has(path)) left.files.add(path);
      if (start.has(path)) copy.restore(path);
      else rmSync(path, { force: true });
    }
    for (const path of [...now.keys()].reverse()) if (!start.has(path)) attempt(() => rmdirSync(path));
    start = snapshot();
  }

  return { snapshot: () => snapshot(), clear, left, madeUp };
}
