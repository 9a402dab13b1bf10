import writeFileAtomic from "write-file-atomic";
import { type Ledger, ledgerFile, readLedger } from "@/lib/claude/installed";
import { scopes, settingsFile } from "@/lib/claude/settings";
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
