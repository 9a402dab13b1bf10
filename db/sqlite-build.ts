import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "@/domain/errors";
import { shellQuote } from "@/domain/text/shell";

/* better-sqlite3 is native code, and a build of it loads in one major version of Node. */

export const SQLITE_BINARY = "build/Release/better_sqlite3.node";

/** The folder of the running bundle. This also runs inside Next's, where `__dirname` and `require.resolve` mean nothing. */
export const distFolder = () => dirname(realpathSync(process.argv[1] ?? ""));

export function findPackage(name: string, from: string): string {
  const candidate = join(from, "node_modules", name);
  if (existsSync(candidate)) return realpathSync(candidate);
  if (dirname(from) === from) throw new Refusal(`${name} is missing. Install the hookscope package again.`);
  return findPackage(name, dirname(from));
}

const sqliteFolder = () => findPackage("better-sqlite3", distFolder());

/** Tried in another process, since a build for another Node can crash the one that loads it. */
export function sqliteLoads(): boolean {
  const trial = 'new (require(process.argv[1]))(":memory:").exec("select 1")';
  return spawnSync(process.execPath, ["-e", trial, sqliteFolder()], { stdio: "ignore" }).status === 0;
}

/**
 * Builds it for this Node, however hookscope was installed. `npm rebuild` would do nothing where install scripts
 * are not allowed. The hooks' copy has no sources, and so no such command.
 */
export function rebuildCommand(): string | undefined {
  const folder = sqliteFolder();
  if (!existsSync(join(folder, "binding.gyp"))) return undefined;
  return `PATH=${shellQuote(dirname(process.execPath))}:"$PATH" npm --prefix ${shellQuote(folder)} run install`;
}

export function describeUnbuilt(): string {
  const fault = existsSync(join(sqliteFolder(), SQLITE_BINARY))
    ? `better-sqlite3 is not built for Node ${process.versions.node}.`
    : "better-sqlite3 is not built: npm 12 and later skip that without --allow-scripts=better-sqlite3.";
  const command = rebuildCommand();
  return command
    ? `${fault} Build it, then try again:\n  ${command}`
    : `${fault} This is the hooks' copy of hookscope: run \`hookscope install\` from the package itself.`;
}
