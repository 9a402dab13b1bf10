import { readFileSync } from "node:fs";
import { join } from "node:path";
import { structuredPatch } from "diff";
import { entriesOf, textOf } from "@/lib/platform/files";
import { put } from "./world";

/** A tool call. `run` does to the files what the tool would, and gives its response. */
export interface Call {
  name: string;
  input: Record<string, unknown>;
  ms: number;
  error?: string;
  run(at: Date): unknown;
}

/** A call, once it is known where the session works and keeps its tasks. */
export type Tool = (place: { cwd: string; taskFolder: string }) => Call;

export const tool =
  (name: string, input: Call["input"], response: unknown = {}, ms = 60): Tool =>
  () => ({ name, input, ms, run: () => response });

export const bash =
  (command: string, stdout = "", { ms = 400, exitCode = 0 } = {}): Tool =>
  (place) => ({
    ...tool("Bash", { command }, { stdout, stderr: "", interrupted: false }, ms)(place),
    error: exitCode ? `Exit code ${exitCode}\n${stdout}` : undefined,
  });

export const grep = (pattern: string, filenames: string[]) =>
  tool("Grep", { pattern }, { mode: "files_with_matches", filenames, numFiles: filenames.length }, 90);

export const read =
  (file: string): Tool =>
  (place) => {
    const filePath = join(place.cwd, file);
    const content = readFileSync(filePath, "utf8");
    const response = { type: "text", file: { filePath, content, numLines: content.split("\n").length } };
    return tool("Read", { file_path: filePath }, response, 15)(place);
  };

const change =
  (name: string, file: string, input: Call["input"], edited: (before: string) => string): Tool =>
  ({ cwd }) => {
    const filePath = join(cwd, file);
    function run(at: Date) {
      const originalFile = textOf(filePath) ?? null;
      const text = edited(originalFile ?? "");
      put(filePath, text, { at });
      if (originalFile === null)
        return { type: "create", filePath, content: text, structuredPatch: [], originalFile };
      const { hunks } = structuredPatch(file, file, originalFile, text, "", "", { context: 3 });
      return { filePath, originalFile, structuredPatch: hunks };
    }
    return { name, input: { file_path: filePath, ...input }, ms: 35, run };
  };

export const write = (file: string, content: string) => change("Write", file, { content }, () => content);

export const edit = (file: string, from: string, to: string) =>
  change("Edit", file, { old_string: from, new_string: to }, (text) => text.replace(from, () => to));

export const createTask =
  (subject: string, description: string): Tool =>
  ({ taskFolder }) => ({
    name: "TaskCreate",
    input: { subject, description },
    ms: 20,
    run(at) {
      const id = String(entriesOf(taskFolder).length + 1);
      const task = { id, subject, description, status: "pending", blocks: [], blockedBy: [] };
      put(join(taskFolder, `${id}.json`), JSON.stringify(task, null, 2), { at });
      return { task: { id, subject } };
    },
  });

export const updateTask =
  (taskId: string, status: "in_progress" | "completed"): Tool =>
  ({ taskFolder }) => ({
    name: "TaskUpdate",
    input: { taskId, status },
    ms: 20,
    run(at) {
      const path = join(taskFolder, `${taskId}.json`);
      put(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), status }, null, 2), { at });
      return { success: true, taskId, updatedFields: ["status"] };
    },
  });
