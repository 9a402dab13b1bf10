import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { entriesOf, textOf } from "@/lib/platform/files";

/**
 * Exports a variable to the session's Bash tool through `CLAUDE_ENV_FILE`. False when it is exported already:
 * SessionStart comes again with every compaction and resume, and the client keeps the files.
 */
export function exportVariable(file: string, name: string, value: string): boolean {
  const line = `export ${name}='${value.replaceAll("'", "'\\''")}'\n`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });

  const own = existsSync(file) ? readFileSync(file, "utf8") : "";
  const latest = `\n${own}`.lastIndexOf(`\nexport ${name}=`);
  const isExported =
    latest >= 0 ? own.startsWith(line, latest) : hookFiles(file).some((text) => text.includes(`\n${line}`));
  if (isExported) return false;

  appendFileSync(file, own === "" || own.endsWith("\n") ? line : `\n${line}`, { mode: 0o600 });
  return true;
}

/** A hook's file is numbered by its place among those that matched, so ours may have had another name. */
const hookFiles = (file: string) => envFilesIn(dirname(file)).map((path) => `\n${textOf(path) ?? ""}`);

const sourcedEvents = ["setup", "sessionstart", "cwdchanged", "filechanged"];

/** A session's env files in the order in which the client sources them: by event, then by number. */
export function envFilesIn(folder: string): string[] {
  const rank = (name: string) => sourcedEvents.findIndex((event) => name.startsWith(event));
  const number = (name: string) => Number(/\d+/.exec(name)?.[0] ?? 0);
  return entriesOf(folder)
    .map(({ name }) => name)
    .filter((name) => name.endsWith(".sh"))
    .sort((a, b) => rank(a) - rank(b) || number(a) - number(b))
    .map((name) => join(folder, name));
}
