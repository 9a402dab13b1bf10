import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import type { ClaudePaths } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";
import { attempt, statOf, textOf } from "@/lib/platform/files";

/** Where `install` notes the `HOOKSCOPE_CLAUDE` that it was given, for the commands that are not given it. */
export const pinnedClientFile = ({ scripts }: ClaudePaths) => join(scripts, "client");

/** The user's client. */
export const findClient = (claude: ClaudePaths, env: Env): string | undefined =>
  env.HOOKSCOPE_CLAUDE
    ? findProgram(env.HOOKSCOPE_CLAUDE, env)
    : (findProgram(textOf(pinnedClientFile(claude)) ?? "", env) ?? findProgram("claude", env));

/** A relative folder in PATH is passed over: it would be the project's, whose programs nobody asked to run. */
export function findProgram(name: string, { PATH = "" }: Env): string | undefined {
  const folders = PATH.split(delimiter).filter(isAbsolute);
  const paths = name.includes("/") ? [resolve(name)] : folders.map((folder) => join(folder, name));
  return paths.find((path) => {
    const stats = statOf(path);
    return stats?.isFile() && stats.mode & 0o111;
  });
}

/** Changes when the client is updated. */
export const stampOfProgram = (program: string) =>
  `${attempt(() => realpathSync(program))}:${statOf(program)?.mtimeMs}`;
