import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Env } from "@/lib/platform/env";
import { entriesOf } from "@/lib/platform/files";
import { foldersUpFrom, locate } from "@/lib/platform/worktree";
import { composeContainers, isComposeFile } from "./compose";
import { devContainers, isDevcontainerFile } from "./devcontainer";
import type { Container, Mount } from "./mounts";

/** The containers that a project's files describe, from its folder up to the top of its work tree. */
export function containersOf(project: string, env: Env): Container[] {
  const { worktree } = locate(project, env.HOME);
  return foldersUpFrom(project, dirname(worktree)).flatMap((workspace) =>
    [
      ...pathsIn(workspace),
      ...CONTAINER_FOLDERS.flatMap((name) => pathsIn(join(workspace, name), 1)),
    ].flatMap((file) => {
      if (isDevcontainerFile(basename(file))) return devContainers(file, workspace, env);
      return isComposeFile(basename(file)) ? composeContainers(file, env) : [];
    }),
  );
}

const CONTAINER_FOLDERS = [".devcontainer", "docker", ".docker"];

const pathsIn = (folder: string, depth = 0): string[] =>
  entriesOf(folder)
    .map(({ name }) => join(folder, name))
    .flatMap((path) => [path, ...(depth > 0 ? pathsIn(path, depth - 1) : [])]);

/** Where a mount shows a path of this machine, if it does. The path need not exist yet. */
export function placeIn({ source, target }: Mount, path: string): string | undefined {
  const inside = relative(realPathOf(source), realPathOf(path));
  return /^\.\.(\/|$)/.test(inside) ? undefined : join(target, inside);
}

const realPathOf = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
