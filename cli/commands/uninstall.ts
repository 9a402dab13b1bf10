import { existsSync } from "node:fs";
import { Command } from "commander";
import { say, warn } from "@/cli/output";
import { placesOf } from "@/lib/actions/context";
import { openContext } from "@/lib/actions/open";
import { uninstall } from "@/lib/actions/uninstall";

export const uninstallCommand = new Command("uninstall")
  .description("take the recorder out of Claude Code's settings, in every scope")
  .option("--purge", "also delete everything that was recorded, the trash and the backups")
  .action(async ({ purge }: { purge?: boolean }) => {
    const places = placesOf(process.env);
    const { home, claude } = places;
    const hadData = existsSync(home.root);

    const refresh = async () => openContext(process.env).refresh();
    const { files, loss } = await uninstall({ ...places, refresh }, { purge });
    for (const file of files) say(`Removed the recorder from ${file}.`);
    if (files.length === 0) say("The recorder was not in any settings file.");
    if (loss) warn(loss);

    if (purge && hadData) say(`Deleted hookscope's data in ${home.root}.`);
    if (purge && existsSync(home.settings)) say(`Kept ${home.settings}, so that a reinstall follows it.`);
    if (!purge && existsSync(home.root)) {
      say(`Recorded data, the trash and backups remain in ${home.root}.`);
      say("`hookscope uninstall --purge` deletes them.");
    }
    if (existsSync(claude.sessionFolders)) {
      say(`Session folders remain in ${claude.sessionFolders}, since running sessions may be using them.`);
    }
  });
