import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { distFolder } from "@/db/sqlite-build";
import { MOD_NAME } from "@/domain/loops/mod";
import { askClientVersion } from "@/lib/claude/ask-version";
import { readLedger } from "@/lib/claude/settings/installed";
import { MOD_MODULE, modFolder, modModule } from "@/lib/claude/settings/own-mod";
import { clientHas, firstClientWith, recordedEvents } from "@/lib/claude/versions";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";
import { removeIfEmpty } from "@/lib/platform/remove";
import type { Places } from "@/lib/runtime/context";
import { put } from "./install-scripts";

const manifest = {
  name: MOD_NAME,
  description: "Asks before another session's loop takes this one over. `hookscope uninstall` removes it.",
};

const manifestOf = ({ claude }: Places) => join(modFolder(claude), ".claude-plugin", "plugin.json");

/** A folder of that name that is not ours is the user's own skill, and is left alone. */
export const isModFolderTaken = (places: Places) =>
  entriesOf(modFolder(places.claude)).length > 0 &&
  !statOf(modModule(places.claude)) &&
  !textOf(manifestOf(places))?.includes("hookscope uninstall");

/**
 * For an upgrade, before the scripts are copied. The events that were installed may prove that the client runs mods.
 * Otherwise it is asked, but only the once that the scripts have no mod among them.
 */
export function clientOfInstall(places: Places): string | null {
  const first = firstClientWith("mods");
  const installed = Object.values(readLedger(places)).flatMap(({ events = [] }) => events);
  const older = recordedEvents(first);
  if (installed.some((event) => !older.includes(event))) return first;
  return statOf(join(places.claude.scripts, "dist", "mod.js")) ? null : askClientVersion(places.env);
}

/** Only for a client that runs mods. With none known, one that is there is kept up to date. */
export function installMod(places: Places, clientVersion: string | null): void {
  if (clientVersion === null ? !statOf(manifestOf(places)) : !clientHas(clientVersion, "mods")) {
    removeMod(places);
    return;
  }
  if (isModFolderTaken(places)) return;
  const { home, claude } = places;
  const installed = JSON.stringify({ home: home.root, scripts: claude.scripts });
  const bundle = readFileSync(join(distFolder(), "mod.js"), "utf8");
  put(modModule(claude), `const installed = ${installed};\n${bundle}`);
  put(join(dirname(modModule(claude)), "hooks.json"), asJson({ hooks: {}, modules: [MOD_MODULE] }));
  put(manifestOf(places), asJson(manifest));
}

const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** With the types and the tsconfig.json that the client writes beside a mod. */
const ownFiles = [
  ".claude-plugin/plugin.json",
  ".claude-plugin/types",
  "tsconfig.json",
  "hooks/hooks.json",
  join("hooks", MOD_MODULE),
];

export function removeMod(places: Places): void {
  const folder = modFolder(places.claude);
  if (!statOf(folder) || isModFolderTaken(places)) return;
  for (const name of ownFiles) rmSync(join(folder, name), { recursive: true, force: true });
  for (const name of [".claude-plugin", "hooks", ".", ".."]) removeIfEmpty(join(folder, name));
}
