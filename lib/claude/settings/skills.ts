import { basename, dirname, join } from "node:path";
import { parseDocument } from "yaml";
import type { HookFile, HookOrigin } from "@/domain/hooks/hook";
import { attempt } from "@/lib/platform/files";
import type { Disk } from "./disk";
import { parseHookFile } from "./hook-file";

type Owner = Pick<HookOrigin, "source" | "plugin">;

/** It also ends a loop of symlinks. */
const MAX_DEPTH = 4;

/** The skills, commands and agents with hooks, in a `.claude` folder or a plugin's. */
export const readSkillsAndAgents = (disk: Disk, folder: string, owner: Owner): HookFile[] => [
  ...readSkills(disk, [join(folder, "skills"), join(folder, "commands")], owner),
  ...markdownIn(disk, join(folder, "agents")).flatMap((file) => readFrontMatter(disk, file, owner, "agent")),
];

/** Each path is a skill, a command, or a folder of either. */
export const readSkills = (disk: Disk, paths: readonly string[], owner: Owner): HookFile[] =>
  paths
    .flatMap((path) =>
      basename(path) === "skills"
        ? disk.children(path).map((skill) => join(skill, "SKILL.md"))
        : markdownIn(disk, path),
    )
    .flatMap((file) => readFrontMatter(disk, file, owner, "skill"));

function markdownIn(disk: Disk, path: string, depth = MAX_DEPTH): string[] {
  if (path.endsWith(".md")) return [path];
  const children = depth > 0 ? disk.children(path) : [];
  const skill = children.find((child) => basename(child) === "SKILL.md");
  return skill ? [skill] : children.flatMap((child) => markdownIn(disk, child, depth - 1));
}

function readFrontMatter(disk: Disk, file: string, owner: Owner, kind: "skill" | "agent"): HookFile[] {
  const [head = ""] = /^---\s*\n.*?\n---/s.exec(disk.text(file) ?? "") ?? [];
  const lines = head.split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith("hooks:"));
  if (start < 0) return [];

  // Only this field is parsed: the client forgives much in the others, such as a colon in a description.
  const end = lines.findIndex((line, index) => index > start && /^[^\s#}]/.test(line));
  const yaml = parseDocument(lines.slice(start, end).join("\n"), { logLevel: "silent" });
  const [, named] = /^name:[ \t]*["']?([^"'\r\n]+)/m.exec(head) ?? [];
  const name =
    named?.trim() ?? (basename(file) === "SKILL.md" ? basename(dirname(file)) : basename(file, ".md"));
  const json = attempt(() => JSON.stringify(yaml.toJS())) ?? "";
  const parsed = parseHookFile({ ...owner, file, scope: { kind, name } }, json);

  let line = start + 1;
  const hooks = parsed.hooks.map((hook) => {
    const opening = (hook.command ?? hook.url ?? hook.prompt ?? hook.type).split(/["'\\\n]/).find(Boolean);
    line = lines.findIndex((text, index) => index >= line && text.includes(opening ?? "")) + 1 || line;
    return { ...hook, line };
  });
  const reason = "the client ignores the hooks of a plugin's agents";
  const isIgnored = kind === "agent" && owner.plugin !== null;
  return [{ ...parsed, hooks, faults: [], ...(isIgnored && { unread: { cause: "misplaced", reason } }) }];
}
