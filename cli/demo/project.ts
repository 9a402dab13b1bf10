import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "@/domain/collections";
import { install } from "@/lib/actions/install/install";
import type { OtherHook } from "./hooks";
import { put, type World } from "./world";

export interface ProjectOptions {
  branch?: string;
  /** Makes it a second work tree of this project's repository. */
  worktreeOf?: Project;
  files?: Record<string, string>;
  hooks?: OtherHook[];
  /** Installs the tap in its local settings. */
  tapped?: boolean;
}

export interface Project {
  path: string;
  branch: string;
  /** Besides hookscope's. A scenario may add to them as it goes. */
  hooks: OtherHook[];
  tapped: boolean;
}

/** A git repository with no commit yet, which needs neither git nor an author. */
export function createProject(world: World, name: string, options: ProjectOptions = {}): Project {
  const { branch = "main", worktreeOf, files = {}, hooks = [], tapped = false } = options;
  const path = join(world.root, "code", name);
  const git = worktreeOf ? join(worktreeOf.path, ".git", "worktrees", basename(path)) : join(path, ".git");

  put(join(git, "HEAD"), `ref: refs/heads/${branch}\n`);
  if (worktreeOf) {
    put(join(path, ".git"), `gitdir: ${git}\n`);
    put(join(git, "gitdir"), `${join(path, ".git")}\n`);
    put(join(git, "commondir"), "../..\n");
  } else {
    for (const folder of ["objects", "refs"]) mkdirSync(join(git, folder));
  }

  const registered = hooks.filter(({ plugin }) => !plugin);
  if (registered.length > 0) put(join(path, ".claude", "settings.json"), settingsText(registered));
  for (const [file, text] of Object.entries(files)) {
    put(join(path, file), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  if (tapped) install(world, { scope: "local", project: path, tap: true });
  return { path, branch, hooks, tapped };
}

function settingsText(hooks: readonly OtherHook[]): string {
  const entries = Array.from(
    groupBy(hooks, ({ event }) => event),
    ([event, group]) => [
      event,
      group.map(({ matcher, command, timeout }) => ({
        matcher,
        hooks: [{ type: "command", command, timeout }],
      })),
    ],
  );
  return `${JSON.stringify({ hooks: Object.fromEntries(entries) }, null, 2)}\n`;
}
