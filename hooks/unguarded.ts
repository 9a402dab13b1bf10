import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HookFile } from "@/domain/hooks/hook";
import { UNGUARDED_MARK } from "@/domain/loops/mod";
import type { ClaudePaths } from "@/lib/claude/paths";
import { createDisk } from "@/lib/claude/settings/disk";
import { installedPlugins, readPlugin, skillPlugins } from "@/lib/claude/settings/plugins";

/** Tells the mod that a plugin has a Stop hook with no shell, which is out of the loop guard's reach. */
export function markUnguardedHooks(claude: ClaudePaths, given: readonly HookFile[]): void {
  const mark = join(claude.scripts, UNGUARDED_MARK);
  if (!existsSync(join(claude.scripts, "guard.on")) || existsSync(mark)) return;
  const disk = createDisk();
  const plugins = [...installedPlugins(claude, disk), ...skillPlugins(disk, claude.config)];
  const files = [...given, ...plugins.flatMap((plugin) => readPlugin(plugin, disk))];
  if (files.some(({ hooks }) => hooks.some(({ event, args }) => event === "Stop" && args)))
    writeFileSync(mark, "");
}
