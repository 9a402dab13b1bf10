import { formatList } from "@/domain/text/format";
import { isObject } from "@/domain/text/json";
import type { Has } from "./client";
import { traitsOf } from "./events";

/** Why the client takes nothing from an answer that is valid JSON. */
export interface Rejection {
  field: string;
  /** Follows "its output has". */
  reason: string;
  /** It would be a sound answer to another event. */
  wrongEvent?: boolean;
}

/** A field's type, or the words that it can hold. */
type Shapes = Record<string, "boolean" | "string" | readonly string[]>;

const common: Shapes = {
  continue: "boolean",
  suppressOutput: "boolean",
  stopReason: "string",
  reason: "string",
  systemMessage: "string",
  decision: ["approve", "block"],
};

export const isAnswerField = (name: string) => name === "hookSpecificOutput" || Object.hasOwn(common, name);

function misfit(fields: Record<string, unknown>, shapes: Shapes, path = ""): Rejection | undefined {
  for (const [name, shape] of Object.entries(shapes)) {
    const [value, field] = [fields[name], path + name];
    if (value === undefined) continue;
    if (typeof shape === "string") {
      if (typeof value !== shape) return { field, reason: `a "${name}" that is not a ${shape}` };
    } else if (!shape.some((word) => word === value)) {
      const words = formatList(shape.map((word) => `"${word}"`)).replace(" and ", " or ");
      return { field, reason: `"${name}": ${JSON.stringify(value)}, which must be ${words}` };
    }
  }
}

export function rejectionOf(answer: Record<string, unknown>, event: string, has: Has): Rejection | undefined {
  const { hookSpecificOutput: specific } = answer;
  const fault = misfit(answer, common);
  if (fault || specific === undefined) return fault;

  const field = "hookSpecificOutput.hookEventName";
  if (!isObject(specific) || specific.hookEventName === undefined)
    return { field, reason: `"hookSpecificOutput" with no "hookEventName": "${event}"` };
  const { hookEventName: named } = specific;
  if (named !== event) {
    const wrongEvent = typeof named === "string" && traitsOf(named) !== undefined;
    if (wrongEvent && answer.decision === "block" && has("blocks-with-wrong-event")) return undefined;
    return { field, reason: `"hookEventName": ${JSON.stringify(named)} in place of "${event}"`, wrongEvent };
  }
  if (event.endsWith("Stop") && !has("stop-context"))
    return {
      field: "hookSpecificOutput",
      reason: `"hookSpecificOutput", which this client takes from no ${event} hook`,
    };

  const permissions = ["allow", "deny", "ask", ...(has("defer") ? ["defer"] : [])];
  const shapes: Shapes = {
    ...(traitsOf(event)?.context && { additionalContext: "string" }),
    ...(event === "PreToolUse" && { permissionDecision: permissions, permissionDecisionReason: "string" }),
  };
  return misfit(specific, shapes, "hookSpecificOutput.");
}

/** A field that is of use only inside `hookSpecificOutput`. The client passes over it without a word. */
export const strayFieldOf = (answer: Record<string, unknown>): string | undefined =>
  answer.decision || answer.hookSpecificOutput
    ? undefined
    : ["permissionDecision", "additionalContext"].find((field) => field in answer);

/** Whether an exit 2 blocks, given the JSON that came with it. */
export function exitCounts(event: string, answer: Record<string, unknown> | undefined, has: Has): boolean {
  if (!answer) return true;
  const rejection = rejectionOf(answer, event, has);
  if (!rejection) return has("exit-2-with-json");
  return has("exit-2-with-bad-json") && (!rejection.wrongEvent || event === "PreToolUse");
}
