import { basename } from "node:path";
import type * as z from "zod";
import { type Task, type TaskFault, taskSchema } from "@/domain/sessions/task";
import { isObject, parseJson } from "@/domain/text/json";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import { fileNameOf } from "./lists";

export type Checked<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: TaskFault };

export const taskIdOf = (path: string) => basename(path, ".json");

const isNumber = (id: string) => /^[1-9]\d*$/.test(id);

/**
 * What the client makes of a task file. Its version is asked for only where versions differ, and one that is
 * not known is taken to be current.
 */
export function judgeTaskFile(path: string, text: string, version: () => string | null): Checked<Task> {
  const json = parseJson(text);
  if (json.fault) return json;
  const verdict = checkFields(taskSchema, json.value);
  if (verdict.fault) return verdict;

  const name = taskIdOf(path);
  const ofId = (reason: string) => ({ fault: { reason, field: "id" } });
  if (name !== fileNameOf(name)) return ofId("a file name with more than letters, digits, - and _");
  if (isNumber(name) || !clientHas(version() ?? NEWEST_CLIENT, "numeric-task-ids")) return verdict;
  return ofId(`the id "${name}" is not a plain number from 1 up, which this version of Claude Code requires`);
}

/** A value as its schema's type, or the first field at fault. */
export function checkFields<Value>(schema: z.ZodType<Value>, value: unknown): Checked<Value> {
  if (!isObject(value)) return { fault: { reason: "not a JSON object" } };
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return { value: data };
  const issue = error.issues[0] as z.core.$ZodIssue;
  const field = issue.path.join(".");
  return { fault: { reason: `"${field}" ${complaint(issue)}`, field } };
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code !== "invalid_type") return issue.message;
  const expected = issue.expected === "record" ? "object" : issue.expected;
  return `must be ${/^[ao]/.test(expected) ? "an" : "a"} ${expected}`;
}
