import { basename, join } from "node:path";
import { unique } from "@/domain/collections";
import type { HookDefinition } from "@/domain/hooks/hook";
import { formatList, plural } from "@/domain/text/format";
import { isObject, parseJson } from "@/domain/text/json";
import { hooksOn } from "@/lib/claude/dispatch/match";
import { entriesOf, textOf } from "@/lib/platform/files";
import { readExports } from "./env-exports";
import { envFilesIn } from "./env-file";

/* What the client keeps for each session: whose a file is, and what a resume would miss without it. */

export const ownerOfTodos = (name: string) => /^(.+?)-agent-.+\.json$/.exec(name)?.[1];

export const ownerOfDebugLog = (name: string) => /^(.+)\.txt$/.exec(name)?.[1];

/** A line that is no comment, and no export of ours, which a resume makes again. */
const OTHERS_LINE = /^\s*(?!export CLAUDE_SESSION_(ID|DIR)=)[^\s#]/m;

/** Of the events that have an env file, only SessionStart comes again on a resume, and a matcher may shun that. */
export function lostExportsIn(folder: string, hooks: readonly HookDefinition[]): string | undefined {
  const allRunAgain =
    hooksOn("SessionStart", "resume", hooks).length === hooksOn("SessionStart", "", hooks).length;
  const files = envFilesIn(folder).filter(
    (file) =>
      !(allRunAgain && basename(file).startsWith("sessionstart")) && OTHERS_LINE.test(textOf(file) ?? ""),
  );
  if (files.length === 0) return undefined;
  const whose = files.every((file) => basename(file).startsWith("setup")) ? "Setup's" : "its hooks'";
  // A file may export through a script that it sources, and then shows no names.
  const names = files.flatMap((file) => readExports(textOf(file) ?? "").exports.map(({ name }) => name));
  return `${whose} exports${names.length > 0 ? ` (${formatList(unique(names))})` : ""}`;
}

export function openTasksIn(folder: string): string | undefined {
  const files = entriesOf(folder).filter(({ name }) => name.endsWith(".json"));
  const tasks = files.map(({ name }) => jsonIn(join(folder, name)));
  return countOpen(tasks, "open task");
}

export function openTodosIn(file: string): string | undefined {
  const todos = jsonIn(file);
  return Array.isArray(todos) ? countOpen(todos, "open todo") : undefined;
}

const jsonIn = (file: string) => parseJson(textOf(file) ?? "").value;

function countOpen(items: unknown[], noun: string): string | undefined {
  const { length } = items.filter((item) => isObject(item) && item.status !== "completed");
  return length > 0 ? plural(length, noun) : undefined;
}
