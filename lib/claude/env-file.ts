import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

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
function hookFiles(file: string): string[] {
  return readdirSync(dirname(file))
    .filter((name) => /^(setup|sessionstart)-hook-\d+\.sh$/.test(name))
    .map((name) => `\n${readFileSync(join(dirname(file), name), "utf8")}`);
}
