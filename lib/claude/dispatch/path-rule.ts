import { isAbsolute, relative, resolve } from "node:path";
import ignore from "ignore";
import type { Trigger } from "@/domain/hooks/selection";
import type { Has } from "./client";
import { matchesWildcard } from "./wildcard";

/** Whether a file matches the inside of `Edit(…)`. Null when the folder that the pattern starts from is not known. */
export function matchesPath(rule: string, path: string, trigger: Trigger, has: Has): boolean | null {
  if (!has("if-gitignore")) return matchesWildcard(rule, path);
  if ((rule.startsWith("*") || !rule.includes("*")) && matchesWildcard(rule, path)) return true;

  const { root, pattern } = anchor(rule, trigger);
  const from = isAbsolute(path) ? "/" : trigger.cwd;
  if (root === undefined || from === undefined) return null;
  const inside = relative(root, resolve(from, path));
  return ignore.isPathValid(inside) && ignore().add(asFolder(pattern, has)).ignores(inside);
}

function anchor(rule: string, { cwd, project, home }: Trigger): { root?: string; pattern: string } {
  if (rule.startsWith("//")) return { root: "/", pattern: rule.slice(1) };
  if (rule.startsWith("~/")) return { root: home, pattern: rule.slice(1) };
  if (rule.startsWith("/")) return { root: project, pattern: rule };
  return { root: cwd, pattern: rule.replace(/^\.\//, "") };
}

/** The client takes `src/**` for the folder `src`, which older ones find at any depth. */
function asFolder(pattern: string, has: Has): string {
  const [, folder] = /^(.+)\/\*\*$/.exec(pattern) ?? [];
  if (folder === undefined) return pattern;
  return has("if-anchored-folders") && !folder.includes("/") ? `/${folder}` : folder;
}
