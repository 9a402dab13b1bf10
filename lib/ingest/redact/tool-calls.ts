import { isObject } from "@/domain/text/json";
import { findFileValues, findWrittenValues } from "./file-values";
import { isSecretFile, type Origin, originOfOutput, writtenBy } from "./secret-files";
import type { Span } from "./spans";

/* Which secret file a tool call is about, and which of the call's fields hold that file's text. */

/** A transcript can have a result without its call, and then the result names the file. */
const PARTS = ["tool_input", "input", "tool_response"];
const PATH_FIELDS = ["file_path", "filePath", "path", "relative_path", "glob"];

const CONTENT =
  /^(?:content|text|stdout|lines|originalFile(?:Contents)?|(?:old|new)_?(?:string|text)|tool_response|result|output|patch)$/i;
const MAY_QUOTE = /^(?:stderr|error|message|reason)$/;

export function originOfCall(call: Record<string, unknown>): Origin | undefined {
  for (const name of PARTS) {
    const part = call[name];
    if (!isObject(part)) continue;
    const paths = [part, part.file].flatMap((holder) =>
      isObject(holder) ? PATH_FIELDS.map((field) => holder[field]) : [],
    );
    const path = paths.find((path): path is string => typeof path === "string" && isSecretFile(path));
    if (path) return { path, isWhole: true };
    const origin = typeof part.command === "string" && originOfOutput(part.command);
    if (origin) return origin;
  }
  return undefined;
}

/** What must go from one of the fields of a call about a secret file. */
export function findInField(text: string, field: string, origin: Origin): Span[] {
  if (CONTENT.test(field)) return findFileValues(text, origin);
  if (MAY_QUOTE.test(field)) return findFileValues(text, { ...origin, isWhole: false });
  const written = field === "command" && writtenBy(text);
  return written ? findWrittenValues(text, written) : [];
}

/** A payload's JSON that is cut short cannot be taken apart. If it is about a secret file, all after the name goes. */
export function findInBrokenCall(json: string): Span[] {
  const match =
    /"tool_input": ?\{"(file_path|command)": ?"((?:[^"\\]|\\.){1,2000})"(?!\[redacted\]$)(?=.)/.exec(json);
  if (!match || !originOfCall({ tool_input: { [String(match[1])]: match[2] } })) return [];
  return [{ start: match.index + match[0].length, end: json.length }];
}
