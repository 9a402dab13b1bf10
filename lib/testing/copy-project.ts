import { spawnSync } from "node:child_process";
import { cpSync, lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

const passedOver = [".git", "node_modules", "worktrees"];

/** Copies `.claude`, and the other files of a folder that git does not ignore. */
export function copyProject(from: string, to: string): void {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { status, stdout } = spawnSync("git", listing, { cwd: from, encoding: "utf8", maxBuffer: 2 ** 28 });
  const names = status === 0 ? stdout.split("\0") : readdirSync(from);
  for (const name of [...names.filter((name) => name && !/^\.claude(\/|$)/.test(name)), ".claude"]) {
    if (!lstatSync(join(from, name), { throwIfNoEntry: false })) continue;
    cpSync(join(from, name), join(to, name), {
      recursive: true,
      // Otherwise a relative link would lead back to the original, and so would a write.
      verbatimSymlinks: true,
      filter: (path) => !passedOver.includes(basename(path)),
    });
  }
}
