import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { locate } from "@/lib/platform/worktree";
import { type Columns, say, sayJson, sayTable } from "./output";

export interface ListOptions {
  json?: boolean;
  project?: string;
}

/** A command with the options that every list has. */
export const listCommand = (name: string, description: string) =>
  new Command(name)
    .description(description)
    .option("--json", "print every row, as JSON Lines")
    .option("--project <folder>", "only this project", projectFolder);

/** The client records real paths. A project that has been deleted can still be named. */
export const projectFolder = (folder: string) =>
  existsSync(folder) ? realpathSync(folder) : resolve(folder);

/** The folder that we are in if it has settings of its own, else its work tree. */
export function currentProject(): string {
  const here = projectFolder(".");
  return existsSync(join(here, ".claude")) ? here : locate(here, process.env.HOME).worktree;
}

export const pluginDirOption = () =>
  new Option("--plugin-dir <folder>", "with a plugin that is not installed; may be repeated").argParser(
    (folder, earlier: string[] = []) => {
      if (!existsSync(folder) || !statSync(folder).isDirectory())
        throw new InvalidArgumentError("There is no such folder.");
      return [...earlier, realpathSync(folder)];
    },
  );

export function sayList<Row>(
  rows: readonly Row[],
  { json }: ListOptions,
  { columns, empty }: { columns: Columns<Row>; empty: string },
): void {
  if (json) for (const row of rows) sayJson(row);
  else if (rows.length === 0) say(empty);
  else sayTable(rows, columns);
}
