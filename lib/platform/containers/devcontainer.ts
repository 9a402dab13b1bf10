import { basename, dirname, resolve } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { loose } from "@/domain/events/payload";
import type { Env } from "@/lib/platform/env";
import { textOf } from "@/lib/platform/files";
import { composeContainers } from "./compose";
import { type Container, type Mount, onThisMachine, parseMount, parseVolume } from "./mounts";

export const isDevcontainerFile = (name: string) => /^\.?devcontainer\.json$/.test(name);

const mountSchema = z.union([z.string(), z.object({ source: z.string(), target: z.string() })]);

const devcontainerSchema = z.object({
  mounts: loose(z.array(loose(mountSchema))),
  runArgs: loose(z.array(z.string())),
  workspaceMount: loose(z.string()),
  workspaceFolder: loose(z.string()),
  dockerComposeFile: loose(z.union([z.string(), z.array(z.string())])),
});

/** The dev container that a file describes for the folder `workspace`, and the services that start with it. */
export function devContainers(file: string, workspace: string, env: Env): Container[] {
  const config = devcontainerSchema.safeParse(parse(textOf(file) ?? "")).data;
  if (!config) return [];
  const { mounts = [], runArgs = [], workspaceMount, dockerComposeFile = [] } = config;
  const usualFolder = `/workspaces/${basename(workspace)}`;
  const local = { localWorkspaceFolder: workspace, localWorkspaceFolderBasename: basename(workspace) };
  const containerWorkspaceFolder = substitute(config.workspaceFolder ?? usualFolder, local, env);
  const expand = (text: string) => substitute(text, { ...local, containerWorkspaceFolder }, env);

  const composeFiles = [dockerComposeFile].flat().map((path) => resolve(dirname(file), expand(path)));
  const isWorkspaceImplied = workspaceMount === undefined && composeFiles.length === 0;
  const written = [...mounts, workspaceMount].flatMap((mount) =>
    typeof mount === "object"
      ? [{ source: expand(mount.source), target: expand(mount.target) }]
      : parseMount(expand(mount ?? "")),
  );
  const all = [
    ...written,
    ...mountsInArguments(runArgs.map(expand)),
    ...(isWorkspaceImplied ? [{ source: workspace, target: usualFolder }] : []),
  ];
  return [
    { file, mounts: all.flatMap((mount) => onThisMachine(mount, workspace, env.HOME)) },
    ...composeFiles.flatMap((path) => composeContainers(path, env, dirname(composeFiles[0] ?? path))),
  ];
}

function mountsInArguments(args: readonly string[]): Mount[] {
  return args.flatMap((arg, index) => {
    const [, flag, attached] = /^(--volume(?![\w-])|--mount|-[dit]*v)[= ]*(.*)$/.exec(arg) ?? [];
    if (!flag) return [];
    return (flag === "--mount" ? parseMount : parseVolume)(attached || (args[index + 1] ?? ""));
  });
}

/** `$HOME` is no variable of the format's, but older tools passed it through a shell. */
const VARIABLE = /\$\{(?:localEnv|env):([^:}]+)(?::([^}]*))?\}|\$\{(\w+)\}|\$(HOME)\b/g;

const substitute = (text: string, folders: Env, env: Env) =>
  text.replace(VARIABLE, (whole, variable?: string, fallback?: string, braced?: string, bare = "") =>
    variable ? (env[variable] ?? fallback ?? "") : (folders[braced ?? bare] ?? env[braced ?? bare] ?? whole),
  );
