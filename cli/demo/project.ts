import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "@/domain/collections";
import { install } from "@/lib/actions/install/install";
import type { OtherHook } from "./hooks";
import { installPlugin } from "./plugins";
import { put, type World } from "./world";

export interface ProjectOptions {
  branch?: string;
  /** Makes it a second work tree of this project's repository. */
  worktreeOf?: Project;
  files?: Record<string, string>;
  hooks?: OtherHook[];
  /** Installed for this project alone, by name. */
  plugins?: Record<string, OtherHook[]>;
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

const PLUGIN_SCRIPT = /CLAUDE_PLUGIN_ROOT\}\/([\w./-]+)/g;

/** A git repository with no commit yet, which needs neither git nor an author. */
export function createProject(world: World, name: string, options: ProjectOptions = {}): Project {
  const { branch = "main", worktreeOf, files = {}, hooks = [], plugins = {}, tapped = false } = options;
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
  const enabled = Object.keys(plugins).map((plugin) => [`${plugin}@team`, true]);
  const others = enabled.length > 0 ? { enabledPlugins: Object.fromEntries(enabled) } : {};
  if (registered.length + enabled.length > 0)
    put(join(path, ".claude", "settings.json"), settingsText(registered, others));
  const ofPlugins = Object.entries(plugins).flatMap(([plugin, hooks]) => {
    const pluginRoot = installPlugin(world, plugin, path);
    put(join(pluginRoot, "hooks", "hooks.json"), settingsText(hooks));
    for (const [, script = ""] of hooks.flatMap(({ command }) => [...command.matchAll(PLUGIN_SCRIPT)]))
      put(join(pluginRoot, script), "process.stdin.resume();\n");
    return hooks.map((hook) => ({ ...hook, plugin: true, pluginRoot }));
  });
  for (const [file, text] of Object.entries(files)) {
    put(join(path, file), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  if (tapped) install(world, { scope: "local", project: path, tap: true });
  return { path, branch, hooks: [...hooks, ...ofPlugins], tapped };
}

function settingsText(hooks: readonly OtherHook[], others = {}): string {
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
  return `${JSON.stringify({ ...others, hooks: Object.fromEntries(entries) }, null, 2)}\n`;
}
