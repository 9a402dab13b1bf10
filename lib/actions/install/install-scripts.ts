import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { distFolder, findPackage, SQLITE_BINARY } from "@/db/sqlite-build";
import { UNGUARDED_MARK } from "@/domain/loops/mod";
import { shellQuote } from "@/domain/text/shell";
import { removeFrom, removeIfEmpty } from "@/lib/platform/remove";
import type { Places } from "@/lib/runtime/context";
import { removeCommands } from "./install-commands";

/** What the hooks can run. The copy is laid out like the package, so it can install again from itself. */
const distFiles = [
  "hookscope.cjs",
  "reader.cjs",
  "forward.cjs",
  "hook.cjs",
  "yaml.cjs",
  "mod.js",
  "environment.sh",
  "record.sh",
  "hookscope.sh",
  "tap.sh",
  "guard.sh",
];

/** better-sqlite3 and what it loads when it runs, each a dependency of the one before. */
const sqliteParts = {
  "better-sqlite3": ["lib", SQLITE_BINARY],
  bindings: ["bindings.js"],
  "file-uri-to-path": ["index.js"],
};

export const recorderOf = ({ claude }: Places) => join(claude.scripts, "record.sh");

/** All that we keep in the scripts folder, the recorder first: without it, nothing calls the rest. */
const scriptNames = [
  "record.sh",
  "hookscope",
  "dist",
  "node_modules",
  "releases",
  "client",
  "clients",
  "installs.json",
  "edition.json",
  "tap.on",
  "guard.on",
  UNGUARDED_MARK,
  "session-id.on",
  "notices.off",
  "guard.sh",
  ".gitignore",
];

/** Gives the hooks all that they need, since the package itself may be in a cache that gets purged. */
export function installScripts(places: Places): void {
  const { scripts } = places.claude;
  const dist = distFolder();
  put(join(scripts, ".gitignore"), "*\n");
  copySqlite(dist, join(scripts, "node_modules"));
  for (const name of distFiles) copy(join(dist, name), join(scripts, "dist", name));
  put(join(scripts, "hookscope"), `#!/bin/sh\n${renderScript(places, dist, "hookscope.sh")}`, 0o755);
  put(join(scripts, "guard.sh"), renderScript(places, dist, "guard.sh"));
  put(recorderOf(places), renderScript(places, dist, "record.sh"));
}

/** tap.sh stays, passing everything through: a session that is running still starts each command with it. */
export function removeScripts(places: Places): void {
  removeFrom(places.claude.scripts, scriptNames);
  removeCommands(places).forEach(removeIfEmpty);
}

/** One of the scripts in `folder`, with this machine's paths above it. */
export function renderScript({ home, claude }: Places, folder: string, name: string): string {
  const installed = {
    home: home.root,
    sessions: claude.askedSessionFolders,
    scripts: claude.scripts,
    node: process.execPath,
  };
  const parts = ["environment.sh", name].map((part) => readFileSync(join(folder, part), "utf8"));
  return [assignments(installed), ...parts].join("\n");
}

export const assignments = (installed: Record<string, string>) =>
  Object.entries(installed)
    .map(([key, value]) => `installed_${key}=${shellQuote(value)}\n`)
    .join("");

function copySqlite(dist: string, modules: string): void {
  let dependent = dist;
  for (const [name, parts] of Object.entries(sqliteParts)) {
    const source = findPackage(name, dependent);
    for (const part of ["package.json", ...parts]) copy(join(source, part), join(modules, name, part));
    dependent = source;
  }
}

function copy(source: string, target: string): void {
  if (!statSync(source).isDirectory()) put(target, readFileSync(source));
  else for (const name of readdirSync(source)) copy(join(source, name), join(target, name));
}

/** Left as it is unless `isOn` is given. tap.sh relies on the text. */
export function setSwitch(path: string, isOn: boolean | undefined): void {
  if (isOn) put(path, "on");
  else if (isOn === false) rmSync(path, { force: true });
}

/** By a rename, because a running session may be reading the file or have it mapped. */
export function put(path: string, content: string | Buffer, mode = 0o644): void {
  const isCurrent =
    existsSync(path) &&
    (statSync(path).mode & 0o777) === mode &&
    readFileSync(path).equals(Buffer.from(content));
  if (isCurrent) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { mode });
}
