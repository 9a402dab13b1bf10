import type { Trigger } from "@/domain/hooks/selection";
import { baseName } from "@/domain/text/format";
import { isObject } from "@/domain/text/json";
import { hasTool, traitsOf } from "./events";

type Setting = Pick<Trigger, "project" | "home" | "clientVersion">;

const textIn = (value: unknown) => (typeof value === "string" ? value : undefined);

/** `payload` is a hook's standard input. `setting` is what no payload says. */
export function triggerOf(event: string, payload: unknown, setting: Setting = {}): Trigger {
  const fields = isObject(payload) ? payload : {};
  const subject = textIn(fields[traitsOf(event)?.subject ?? ""]);
  const trigger = { event, cwd: textIn(fields.cwd), ...setting };
  if (hasTool(event))
    return { ...trigger, tool: subject, input: isObject(fields.tool_input) ? fields.tool_input : undefined };
  return { ...trigger, subject: event === "FileChanged" ? subject && baseName(subject) : subject };
}
