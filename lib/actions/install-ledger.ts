import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { type Settings, scopes, settingsFile } from "@/lib/claude/settings";
import { createHome } from "@/lib/home/paths";
import { parseJson } from "@/lib/text/json";
import { codeOf } from "@/lib/text/refusal";
import type { Places } from "./context";

/** For each settings file that has our hooks, what `uninstall` needs to put it back as it was. */
const ledgerSchema = z.record(
  z.string(),
  z.object({ blanks: z.record(z.string(), z.string().nullable()), madeFolder: z.boolean() }),
);

export type Ledger = z.infer<typeof ledgerSchema>;

const ledgerFile = ({ claude }: Places) => join(claude.scripts, "installs.json");

/** A lost ledger stops nothing: our hooks can still be told by their command. */
export function readLedger(places: Places): Ledger {
  const file = ledgerFile(places);
  return existsSync(file) ? ledgerSchema.catch({}).parse(parseJson(readFileSync(file, "utf8")).value) : {};
}

export function remember(places: Places, file: string, entry: Ledger[string]): void {
  const ledger = { ...readLedger(places), [file]: entry };
  writeFileAtomic.sync(ledgerFile(places), `${JSON.stringify(ledger, null, 2)}\n`);
}

/** Every settings file that may have our hooks: the user's, those we wrote to, and those of `projects`. */
export function knownSettingsFiles(places: Places, projects: readonly string[]): string[] {
  const files = [
    settingsFile(places.claude, "user", ""),
    ...Object.keys(readLedger(places)),
    ...projects.flatMap((project) => scopes.map((scope) => settingsFile(places.claude, scope, project))),
  ];
  return [...new Set(files)];
}

export const backupName = /^\d{8}T\d{6}Z-\d+-settings(\.local)?\.json$/;

/** Keeps a copy, privately since settings can hold keys, and returns its path. Null for a missing file. */
export function backUp({ home }: Places, { file, text }: Settings): string | null {
  if (text === null) return null;
  createHome(home);
  mkdirSync(home.backups, { recursive: true, mode: 0o700 });
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  for (let n = 1; ; n++) {
    const path = join(home.backups, `${time}-${n}-${basename(file)}`);
    try {
      writeFileSync(path, text, { flag: "wx", mode: 0o600 });
      return path;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}
