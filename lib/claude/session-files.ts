import { basename, join } from "node:path";
import { formatList, plural } from "@/lib/text/format";
import { unique } from "@/lib/text/group";
import { isObject, parseJson } from "@/lib/text/json";
import { readExports } from "./env-exports";
import { envFilesIn } from "./env-file";
import { entriesOf, textOf } from "./files";

/* What the client keeps for each session: whose a file is, and what a resume would miss without it. */

export const ownerOfTodos = (name: string) => /^(.+?)-agent-.+\.json$/.exec(name)?.[1];

export const ownerOfDebugLog = (name: string) => /^(.+)\.txt$/.exec(name)?.[1];

/** SessionStart runs again on a resume. Setup, and the other events that have an env file, do not. */
export function lostExportsIn(folder: string): string | undefined {
  const files = envFilesIn(folder).filter(
    (file) => !basename(file).startsWith("sessionstart") && /^\s*[^\s#]/m.test(textOf(file) ?? ""),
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
