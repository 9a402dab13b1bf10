import { rmSync } from "node:fs";
import { statOf, textOf } from "@/lib/platform/files";
import { type ModelRequest, type Step, type ToolUse, tool } from "@/lib/testing/script";
import type { Bench } from "./bench";
import { PROBE } from "./calls";

type Steps<Result = void> = Generator<Step, Result, ModelRequest>;

const NOTEBOOK = '{ "cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5 }\n';

/** Something that a formatter or a compiler has no objection to. */
function contentFor(path: string): string {
  if (path.endsWith(".ipynb")) return NOTEBOOK;
  if (path.endsWith(".json")) return "{}\n";
  if (/\.(?:[cm]?[jt]sx?|go|rs|java|kt|swift|[ch]|cpp|cs)$/.test(path)) return `// ${PROBE}\n`;
  return /\.s?css$/.test(path) ? `/* ${PROBE} */\n` : `# ${PROBE}\n`;
}

const hasFailed = ({ toolResults }: ModelRequest) => toolResults.some(({ isError }) => isError);

/** Makes a call, with what it needs first. One that is to succeed gets a second try: some hooks refuse only once. */
export function* makeCall(bench: Bench, call: ToolUse, { isToSucceed }: { isToSucceed: boolean }): Steps {
  for (let tries = isToSucceed ? 2 : 1; tries > 0; tries--) {
    const ready = yield* prepare(bench, call);
    if (!hasFailed(yield ready)) return;
  }
}

/** A file of the project keeps its content, so that the hooks which read it still find it sound. */
function* prepare({ world, traces }: Bench, call: ToolUse): Steps<ToolUse> {
  const { name, input } = call;
  if (name === "TaskUpdate" || name === "TaskGet")
    yield tool("TaskCreate", { subject: PROBE, description: "A made-up task" });
  const path = input.file_path ?? input.notebook_path;
  if (typeof path !== "string") return call;

  if (name === "Write" && traces.madeUp.has(path) && path.includes(PROBE)) rmSync(path, { force: true });
  traces.madeUp.add(path);
  if (!statOf(path)) {
    if (name === "Write") return tool(name, { ...input, content: contentFor(path) });
    world.write(path, contentFor(path));
  }
  if (name === "Read") return call;
  // The client changes no file that the session has not read.
  yield tool("Read", { file_path: path });
  const text = textOf(path) ?? "";
  if (name === "Write") return tool(name, { ...input, content: text });
  return name === "Edit" ? tool(name, { ...input, old_string: text, new_string: `${text}\n` }) : call;
}
