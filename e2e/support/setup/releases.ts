import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The commits that people may have installed, oldest first. */
export const RELEASES = ["72fec2d"];

const repository = fileURLToPath(new URL("../../..", import.meta.url));
const cache = join(repository, ".cache", "releases");

/** The `hookscope` of a release, without its console. It is built from the history on first use. */
export function releasedProgram(commit) {
  const dist = join(cache, commit);
  if (!existsSync(dist)) build(commit, dist);
  return join(dist, "hookscope.cjs");
}

function build(commit, dist) {
  mkdirSync(cache, { recursive: true });
  const cwd = mkdtempSync(`${dist}-`);
  try {
    execFileSync("git", ["archive", "--output", join(cwd, "source.tar"), commit], { cwd: repository });
    execFileSync("tar", ["-xf", "source.tar"], { cwd });
    symlinkSync(join(repository, "node_modules"), join(cwd, "node_modules"));
    execFileSync(process.execPath, ["scripts/build-cli.mjs"], { cwd });
    renameSync(join(cwd, "dist"), dist);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
