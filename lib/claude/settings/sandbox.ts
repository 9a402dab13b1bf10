import { resolve } from "node:path";
import * as z from "zod";
import { parseJson } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";
import { textOf } from "@/lib/platform/files";
import { createDisk } from "./disk";
import { commonSettings, projectSettings } from "./sources";

const paths = z.array(z.string()).optional();

const settingsSchema = z.object({
  sandbox: z
    .object({ enabled: z.boolean().optional(), filesystem: z.object({ allowWrite: paths }).optional() })
    .optional(),
  permissions: z.object({ additionalDirectories: paths }).optional(),
});

/** The folders that a project's Bash tool may write to. Undefined when its sandbox is off. */
export function writableInSandbox(claude: ClaudePaths, env: Env, project: string): string[] | undefined {
  const layers = [...commonSettings(claude, createDisk()), ...projectSettings(claude, project)]
    .sort((a, b) => Number(a.source === "managed") - Number(b.source === "managed"))
    .flatMap(({ file }) => settingsSchema.safeParse(parseJson(textOf(file) ?? "").value).data ?? []);
  if (!layers.flatMap(({ sandbox }) => sandbox?.enabled ?? []).at(-1)) return undefined;

  const allowed = layers.flatMap(({ sandbox, permissions }) => [
    ...(sandbox?.filesystem?.allowWrite ?? []),
    ...(permissions?.additionalDirectories ?? []),
  ]);
  const folderOf = (path: string) => path.replace(/^~(?=\/|$)/, () => env.HOME ?? "~").replace(/\/\*\*$/, "");
  return [project, ...allowed.map((path) => resolve(project, folderOf(path)))];
}
