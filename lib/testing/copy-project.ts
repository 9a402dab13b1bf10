import { spawnSync } from "node:child_process";
import { constants, copyFileSync, cpSync, lstatSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { relativeTo } from "@/domain/text/format";
import { attempt, entriesOf, statOf } from "@/lib/platform/files";

const isBulk = (path: string) => [".git", "node_modules", "worktrees"].includes(basename(path));

/** Copies `.claude`, and the other files of a folder that git does not ignore. */
export function copyProject(from: string, to: string): void {
  const root = realpathSync(from);
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { status, stdout } = spawnSync("git", listing, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 });
  const listed = status === 0 ? [...stdout.split("\0").filter(Boolean), ".claude"] : [""];
  const files = new Set(listed.flatMap((path) => filesAt(root, path, isBulk)));
  for (const file of files) copyFile(root, to, file);
}

/** The files at or under a relative path. Of links to folders, only `.claude` is followed. */
export function filesAt(root: string, path: string, isPassedOver: (path: string) => boolean): string[] {
  if (isPassedOver(path)) return [];
  const isFolder = path === ".claude" || attempt(() => lstatSync(join(root, path)))?.isDirectory();
  if (!isFolder) return [path];
  return entriesOf(join(root, path)).flatMap(({ name }) => filesAt(root, join(path, name), isPassedOver));
}

/** No link in the copy leads back to the user's files, since a write would follow it. `fromRoot` is a real path. */
export function copyFile(fromRoot: string, toRoot: string, file: string): void {
  const [from, to] = [join(fromRoot, file), join(toRoot, file)];
  const real = attempt(() => realpathSync(from));
  if (!real) return;
  mkdirSync(dirname(to), { recursive: true });
  const inside = relativeTo(fromRoot, real);
  if (lstatSync(from).isSymbolicLink() && inside !== real)
    symlinkSync(relative(dirname(to), join(toRoot, inside)), to);
  else if (statOf(real)?.isFile()) copyFileSync(real, to, constants.COPYFILE_FICLONE);
  else if (statOf(real)?.isDirectory() && file.startsWith(".claude/"))
    cpSync(real, to, { recursive: true, dereference: true });
}
