import { realpathSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { migrations } from "@/db/migration-list";
import { distFolder } from "@/db/sqlite-build";
import { messageOf } from "@/domain/errors";
import { parseJson } from "@/domain/text/json";
import { compareNaturally } from "@/domain/text/version";
import { missingScripts } from "@/lib/claude/settings/installed";
import { installedSpelling } from "@/lib/claude/settings/slash-commands";
import { textOf } from "@/lib/platform/files";
import { type Places, placesOf } from "@/lib/runtime/context";
// biome-ignore lint/style/noRestrictedImports: the version is data, and belongs to no layer.
import { version } from "@/package.json";
import { installCommands } from "./install-commands";
import { clientOfInstall, installMod } from "./install-mod";
import { installScripts, put } from "./install-scripts";
import { installTap } from "./install-tap";

const editionSchema = z.object({
  version: z.string(),
  format: z.number(),
  /** The folders that the scripts were made for, which need not be this process's. */
  home: z.string(),
  sessions: z.string(),
});

const editionFile = ({ claude }: Places) => join(claude.scripts, "edition.json");

/** Says which hookscope the installed scripts are a copy of. */
export function noteEdition(places: Places): void {
  const folders = { home: places.home.root, sessions: places.claude.askedSessionFolders };
  put(editionFile(places), `${JSON.stringify({ version, format: migrations.length, ...folders })}\n`);
}

/**
 * Replaces each file of the hooks' copy that differs from this hookscope's, unless the copy is the newer one.
 * The caller has opened the database, and so has shown that this Node and this SQLite work together.
 */
export function refreshHooks(places: Places): void {
  const installed = editionSchema.safeParse(parseJson(textOf(editionFile(places)) ?? "").value).data;
  // Scripts that someone has removed are reported, and only `install` brings them back.
  if (!installed || missingScripts(places.claude).length > 0) return;
  if ((migrations.length - installed.format || compareNaturally(version, installed.version)) < 0) return;

  const asInstalled = placesOf({
    ...places.env,
    HOOKSCOPE_HOME: installed.home,
    HOOKSCOPE_SESSIONS_DIR: installed.sessions,
  });
  try {
    if (distFolder() === realpathSync(join(places.claude.scripts, "dist"))) return;
    const client = clientOfInstall(places);
    installScripts(asInstalled);
    installMod(asInstalled, client);
    installTap(asInstalled, false);
    const spelling = installedSpelling(places.claude);
    if (spelling) installCommands(asInstalled, spelling);
    noteEdition(asInstalled);
  } catch (error) {
    console.error(`hookscope: its hooks are out of date (${messageOf(error)}). Run \`hookscope install\`.`);
  }
}
