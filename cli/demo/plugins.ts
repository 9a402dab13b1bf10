import { join } from "node:path";
import { isObject, parseJson } from "@/domain/text/json";
import { textOf } from "@/lib/platform/files";
import { put, type World } from "./world";

/** Lists a plugin of the marketplace `team` as installed for one project. Returns its folder. */
export function installPlugin({ claude }: World, name: string, projectPath: string): string {
  const list = join(claude.config, "plugins", "installed_plugins.json");
  const installPath = join(claude.config, "plugins", "cache", "team", name);
  const { value } = parseJson(textOf(list) ?? "{}");
  const others = isObject(value) && isObject(value.plugins) ? value.plugins : {};
  const plugins = { ...others, [`${name}@team`]: [{ scope: "project", installPath, projectPath }] };
  put(list, JSON.stringify({ version: 2, plugins }, null, 2));
  return installPath;
}
