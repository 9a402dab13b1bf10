import { spawnSync } from "node:child_process";
import { lstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Scope } from "@/lib/claude/settings/edit";
import { containersOf, placeIn } from "@/lib/platform/containers/find";
import type { Env } from "@/lib/platform/env";

interface Target {
  file: string;
  scope: Scope;
  /** Empty for none. */
  project: string;
}

/** Why a settings file may be read where `script` is missing, as the rest of a sentence about the file. */
export function signOfSharing(
  { file, scope, project }: Target,
  script: string,
  env: Env,
): string | undefined {
  if (scope === "project") return "is shared by all who work on the project";
  if (isLink(file)) return "is a symlink";
  if (isLink(dirname(file))) return "is in a symlinked folder";
  if (isTracked(file, env)) return "is tracked by git";

  for (const { file: description, mounts } of project ? containersOf(project, env) : []) {
    // Seen from inside, the mounts' sources are the host's, and only their targets mean anything.
    const isFromHost = mounts.some(({ target }) => placeIn({ source: target, target }, file));
    if (isFromHost && (env.REMOTE_CONTAINERS || env.DEVCONTAINER))
      return `is mounted from the host by ${description}`;
    const [place] = mounts.flatMap((mount) => placeIn(mount, file) ?? []);
    const hasScript = mounts.some((mount) => placeIn(mount, script) === script);
    if (place && !hasScript)
      return `is mounted at ${place} by ${description}, in a container that has no ${script}`;
  }
  return undefined;
}

const isLink = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();

const isTracked = (file: string, env: Env) =>
  spawnSync("git", ["ls-files", "--error-unmatch", "--", basename(file)], {
    cwd: dirname(file),
    env: env as NodeJS.ProcessEnv,
    stdio: "ignore",
  }).status === 0;
