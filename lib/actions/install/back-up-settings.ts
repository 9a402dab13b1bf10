import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { applyEdits, type Edit, type JSONPath, visit } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { codeOf, messageOf } from "@/domain/errors";
import type { Settings } from "@/lib/claude/settings/edit";
import { createHome, type HomePaths } from "@/lib/home/paths";
import { redact } from "@/lib/ingest/redact";
import { entriesOf } from "@/lib/platform/files";

export const settingsBackupName = /^\d{8}T\d{6}Z-\d+-settings(\.local)?\.json$/;

/** Keeps a private copy without its secrets, and returns its path. Null for a missing file. */
export function backUpSettings(home: HomePaths, { file, text }: Settings): string | null {
  if (text === null) return null;
  createHome(home);
  mkdirSync(home.backups, { recursive: true, mode: 0o700 });
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  for (let n = 1; ; n++) {
    const path = join(home.backups, `${time}-${n}-${basename(file)}`);
    try {
      writeFileSync(path, withoutSecrets(text), { flag: "wx", mode: 0o600 });
      return path;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}

/** Applies today's rules to the backups that are there. */
export function redactSettingsBackups(home: HomePaths): void {
  const backups = entriesOf(home.backups).filter(
    (entry) => entry.isFile() && settingsBackupName.test(entry.name),
  );
  for (const path of backups.map(({ name }) => join(home.backups, name))) {
    try {
      const text = readFileSync(path, "utf8");
      const redacted = withoutSecrets(text);
      if (redacted !== text) writeFileAtomic.sync(path, redacted);
    } catch (error) {
      console.error(`hookscope: ${path} may still hold a secret (${messageOf(error)}). Delete it.`);
    }
  }
}

/** A settings file's text, in its own layout. `uninstall` edits the file itself, and so needs none of these values. */
export function withoutSecrets(text: string): string {
  const edits: Edit[] = [];
  visit(text, {
    onLiteralValue(value: unknown, offset, length, _line, _column, pathOf) {
      const kept = keptOf(pathOf(), String(value));
      if (kept !== String(value)) edits.push({ offset, length, content: JSON.stringify(kept) });
    },
  });
  return applyEdits(text, edits);
}

/** A variable can hold a key under any name and in any form, so only a short value or a path is taken on trust. */
const HARMLESS_VARIABLE = /^(?:.{0,7}|~?(?:\/[\p{L}\d ._-]{1,24})+\/?)$/u;

function keptOf(path: JSONPath, value: string): string {
  if (path[0] === "env" && !HARMLESS_VARIABLE.test(value)) return "[redacted]";
  const name = String(path.at(-1));
  return redact({ [name]: value })[name] ?? "[redacted]";
}
