import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { NEWEST_CLIENT, TESTED_CLIENTS } from "@/lib/claude/versions";

export const CURRENT_CLIENT = NEWEST_CLIENT;
export const CLIENTS = TESTED_CLIENTS;

const cache = fileURLToPath(new URL("../../../.cache/claude-code", import.meta.url));

/** The real client's program. Its licence keeps it out of our dependencies, so it is installed on first use. */
export function clientProgram(version = CURRENT_CLIENT) {
  const folder = join(cache, version);
  if (!existsSync(folder)) install(version, folder);

  // Older versions are a script; newer ones, a binary in a package for the platform.
  const scope = join(folder, "node_modules", "@anthropic-ai");
  return readdirSync(scope)
    .flatMap((name) => [join(scope, name, "cli.js"), join(scope, name, "claude")])
    .find(existsSync);
}

/** The folder appears whole or not at all, since workers install side by side and may be interrupted. */
function install(version, folder) {
  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(join(draft, "package.json"), "{}");
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...flags, `@anthropic-ai/claude-code@${version}`], { cwd: draft });
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
}
