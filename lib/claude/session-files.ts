import { basename, join } from "node:path";
import type { HookDefinition } from "@/lib/events/hook";
import { hooksOn } from "@/lib/events/hook-match";
import { formatList, plural } from "@/lib/text/format";
import { unique } from "@/lib/text/group";
import { isObject, parseJson } from "@/lib/text/json";
import { readExports } from "./env-exports";
import { envFilesIn } from "./env-file";
import { entriesOf, textOf } from "./files";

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
