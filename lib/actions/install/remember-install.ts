import { existsSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Scope, scopes, settingsFile } from "@/lib/claude/settings/edit";
import { type LedgerEntry, ledgerFile, readLedger } from "@/lib/claude/settings/installed";
import type { Places } from "@/lib/runtime/context";

/** With no entry, the file is forgotten. */
export function remember(places: Places, file: string, entry: LedgerEntry | undefined): void {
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

/** The installs that have the tap only because the loop guard needs it. */
export const installsForGuard = (places: Places): { scope: Scope; project: string }[] =>
  Object.entries(readLedger(places)).flatMap(([file, { tapForGuard }]) => {
    const project = dirname(dirname(file));
    const scope = scopes.find((scope) => settingsFile(places.claude, scope, project) === file);
    return tapForGuard && scope && existsSync(file) ? { scope, project } : [];
  });
