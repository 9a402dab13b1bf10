import { join } from "node:path";
import * as z from "zod";
import { migrations } from "@/db/migration-list";
import { statOf, textOf } from "@/lib/claude/files";
import { parseJson } from "@/lib/text/json";
import { messageOf } from "@/lib/text/refusal";
import { compareNaturally } from "@/lib/text/version";
// biome-ignore lint/style/noRestrictedImports: the version is data, and belongs to no layer.
import { version } from "@/package.json";
import type { Places } from "./context";
import { installScripts, put, recorderOf } from "./install-scripts";
import { installTap } from "./install-tap";

const editionSchema = z.object({
  version: z.string(),
  format: z.number(),
  /** The folders that the scripts were made for, which need not be this process's. */
  home: z.string(),
  sessions: z.string(),
});

const editionFile = ({ claude }: Places) => join(claude.scripts, "edition.json");

/** Says which hookscope the installed scripts are a copy of. It is written last, so a refresh that fails is tried again. */
export function noteEdition(places: Places): void {
  const folders = { home: places.home.root, sessions: places.claude.sessionFolders };
  put(editionFile(places), `${JSON.stringify({ version, format: migrations.length, ...folders })}\n`);
}

/** Brings the hooks' copy of hookscope up to this one, and never down. An older copy refuses a migrated database. */
export function refreshHooks(places: Places): void {
  const installed = editionSchema.safeParse(parseJson(textOf(editionFile(places)) ?? "").value).data;
  if (!installed || !statOf(recorderOf(places))) return;
  if ((migrations.length - installed.format || compareNaturally(version, installed.version)) <= 0) return;

  const asInstalled = {
    env: places.env,
    home: { ...places.home, root: installed.home },
    claude: { ...places.claude, sessionFolders: installed.sessions },
  };
  try {
    installScripts(asInstalled);
    installTap(asInstalled, false);
    noteEdition(asInstalled);
  } catch (error) {
    console.error(`hookscope: its hooks are out of date (${messageOf(error)}). Run \`hookscope install\`.`);
  }
}
