import { basename, join } from "node:path";
import { MOD_NAME } from "@/domain/loops/mod";
import type { ClaudePaths } from "@/lib/claude/paths";

/** The client loads a plugin that lies here with no change to any settings. */
export const modFolder = ({ config }: ClaudePaths) => join(config, "skills", MOD_NAME);

/** From the mod's `hooks/`. */
export const MOD_MODULE = "./hookscope.js";

export const modModule = (claude: ClaudePaths) => join(modFolder(claude), "hooks", MOD_MODULE);

export const isOwnMod = (root: string, module: string) =>
  basename(root) === MOD_NAME && module === MOD_MODULE;
