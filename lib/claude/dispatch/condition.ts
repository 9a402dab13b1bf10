import type { Ruling, Trigger } from "@/domain/hooks/selection";
import { featuresOf, type Has } from "./client";
import { matchesCommand } from "./command-rule";
import { hasTool } from "./events";
import { matchesPath } from "./path-rule";
import { namesOfTool } from "./tools";
import { matchesWildcard } from "./wildcard";

/** A permission rule: `Bash`, or `Bash(git *)`. Whatever has neither form is taken for a tool's name. */
export function parseRule(rule: string): { tool: string; content?: string } {
  const [, tool = rule, inside = ""] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
  return { tool, content: inside === "" || inside === "*" ? undefined : inside.replace(/\\([()\\])/g, "$1") };
}

interface Tested {
  field: string;
  matches(content: string, value: string, trigger: Trigger, has: Has): boolean | null;
}

const file: Tested = { field: "file_path", matches: matchesPath };
const search: Tested = { field: "pattern", matches: matchesWildcard };

/** The field of each tool's input that the inside of a rule is tested against. */
const tested = new Map<string, Tested>([
  ["Bash", { field: "command", matches: (rule, line, _, has) => matchesCommand(rule, line, has) }],
  ["Read", file],
  ["Write", file],
  ["Edit", file],
  ["NotebookEdit", { ...file, field: "notebook_path" }],
  ["Glob", search],
  ["Grep", search],
]);

export function testCondition(condition: string, trigger: Trigger): Omit<Ruling, "cause"> {
  const { event, tool, input, clientVersion } = trigger;
  const has = featuresOf(clientVersion);
  const its = `Its "if", ${condition},`;
  if (!has("if")) return { fires: true, reason: `Claude Code ${clientVersion} ignores "if".` };
  if (!hasTool(event))
    return { fires: false, reason: `It has an "if", and ${event} has no tool call to test.` };
  if (tool === undefined) return { fires: null, reason: `${its} needs the tool, which is not known.` };

  const rule = parseRule(condition);
  if (!namesOfTool(tool, has).includes(rule.tool))
    return { fires: false, reason: `${its} is not for ${tool}.` };
  if (rule.content === undefined) return { fires: true, reason: `${its} holds for every ${tool} call.` };

  const test = tested.get(tool);
  if (!test) return { fires: null, reason: `It is not known how the client tests ${condition}.` };
  const value = input?.[test.field];
  if (typeof value !== "string")
    return { fires: null, reason: `${its} needs the call's ${test.field}, which is not known.` };

  const fires = test.matches(rule.content, value, trigger, has);
  if (fires !== null)
    return { fires, reason: `${its} ${fires ? "matches" : "does not match"} the call's ${test.field}.` };
  const doubt =
    tool === "Bash"
      ? "matches no command as written, but the client also looks inside wrappers, and runs the hook for a line that it cannot take apart"
      : "starts from a folder that is not known";
  return { fires, reason: `${its} ${doubt}.` };
}
