import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { claudePaths } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";
import { attempt, statOf } from "@/lib/platform/files";
import { filesAt } from "@/lib/testing/copy-project";

/** The folder whose hooks are tested. It is only ever read. */
export interface Subject {
  kind: "plugin" | "project";
  root: string;
}

export const isPlugin = (folder: string) =>
  [".claude-plugin/plugin.json", "hooks/hooks.json"].some((file) => statOf(join(folder, file)));

/** A plugin's repository may have a `.claude` too, which is tested when it is named. */
export function findSubject(folder: string, env: Env): Subject {
  if (!statOf(folder)?.isDirectory()) throw new Refusal(`${folder} is not a folder.`);
  const isInner = [".claude", ".claude-plugin"].includes(basename(resolve(folder)));
  const root = realpathSync(isInner ? dirname(resolve(folder)) : folder);
  const has = (path: string) => statOf(join(root, path)) !== undefined;
  if (isPlugin(root) && basename(resolve(folder)) !== ".claude") return { kind: "plugin", root };
  if (!has(".claude")) {
    const hint = has(".claude-plugin/marketplace.json")
      ? " It is a marketplace: name one of its plugins."
      : "";
    throw new Refusal(`${root} is no plugin, and has no .claude folder.${hint}`);
  }
  const usersOwn = [claudePaths(env), claudePaths({ HOME: env.HOME })].map(({ config }) =>
    attempt(() => realpathSync(config)),
  );
  if (usersOwn.includes(realpathSync(join(root, ".claude"))))
    throw new Refusal(`${root}/.claude holds your own settings and history. Name a plugin or a project.`);
  return { kind: "project", root };
}

/** Bulk, secrets, and one person's own settings and state. */
const UNSHARED =
  /(?:^|\/)(?:\.git|\.?venv|target|\.next|\.env(?:\.local)?|\.claude\/(?:worktrees|[^/]+\.local\.\w+))$/;

/** The files to copy, as relative paths. A plugin runs from its own folder, and so keeps its packages. */
export function filesOf({ kind, root }: Subject, env: Env): string[] {
  const isLeftOut = (path: string) =>
    UNSHARED.test(path) || (kind === "project" && basename(path) === "node_modules");
  const walk = (folder: string) => filesAt(root, folder, isLeftOut);
  function git(...args: string[]): string[] {
    const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", "ls-files", "-z", ...args], {
      cwd: root,
      env: env as NodeJS.ProcessEnv,
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    return status === 0 ? stdout.split("\0").filter(Boolean) : [];
  }

  const tracked = kind === "project" ? git("--recurse-submodules") : [];
  if (tracked.length === 0) return walk("");
  // A hook is tested before it is committed, and some people commit nothing of .claude.
  const ignored = new Set(git("--others", "--ignored", "--exclude-standard", "--", ".claude"));
  const isAllIgnored = ignored.has(".claude/settings.json");
  const fresh = walk(".claude").filter((path) => isAllIgnored || !ignored.has(path));
  return unique([...tracked.filter((path) => path !== ".claude"), ...fresh]);
}
