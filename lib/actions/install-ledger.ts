import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Ledger, ledgerFile, readLedger } from "@/lib/claude/installed";
import { type Settings, scopes, settingsFile } from "@/lib/claude/settings";
import { createHome } from "@/lib/home/paths";
import { codeOf } from "@/lib/text/refusal";
import type { Places } from "./context";

export function remember(places: Places, file: string, entry: Ledger[string]): void {
  const ledger = { ...readLedger(places), [file]: entry };
  writeFileAtomic.sync(ledgerFile(places.claude), `${JSON.stringify(ledger, null, 2)}\n`);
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
