import { structuredPatch } from "diff";
import { isObject } from "@/domain/text/json";
import { SHED, SHED_TEXT, SHORTENED } from "./event";

type Data = Record<string, unknown>;

/** Past so many changed lines, finding the least change would hold up the page. */
const MOST_EDITS = 1000;

/** Lines that begin with `+`, `-` or a space, with `@@` between hunks. */
export function diffText(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS });
  const marked = (mark: string, text: string) => (text ? text.replace(/\n$/, "").replace(/^/gm, mark) : []);
  if (!patch) return [marked("-", before), marked("+", after)].flat().join("\n");
  // A line that starts with a backslash is the format's remark on a missing final newline.
  return patch.hunks
    .map(({ lines }) => lines.filter((line) => !line.startsWith("\\")).join("\n"))
    .join("\n@@\n");
}

const asData = (value: unknown): Data => (isObject(value) ? value : {});
const textOf = (value: unknown) => (typeof value === "string" ? value : "");

/** In whole lines and among its neighbours, where the client gave the file as it was. */
function diffOfEdit({ old_string, new_string, replace_all }: Data, original = ""): string {
  const [from, to] = [textOf(old_string), textOf(new_string)];
  if (from === "" || !original.includes(from)) return diffText(from, to);
  return diffText(
    original,
    original[replace_all ? "replaceAll" : "replace"](from, () => to),
  );
}

/** What a call of an editing tool does to its file. Undefined for any other call. */
export function diffOfCall({ tool_name, tool_input, tool_response }: Data): string | undefined {
  const [input, response] = [asData(tool_input), asData(tool_response)];
  switch (tool_name) {
    case "Edit":
      return diffOfEdit(input, textOf(response.originalFile));
    case "MultiEdit":
      if (!Array.isArray(input.edits)) return undefined;
      return input.edits.map((edit) => diffOfEdit(asData(edit))).join("\n@@\n");
    case "Write":
      return diffText(textOf(response.originalFile), textOf(input.content));
    case "NotebookEdit":
      return diffText(textOf(response.old_source), textOf(input.new_source));
    default:
      return undefined;
  }
}

/** What a finished call of an editing tool did. `gap` says what the log cannot show of it. */
export function changeOf(data: Data): { diff: string; gap?: string } {
  const { tool_name, tool_input, tool_response } = data;
  if (!isObject(tool_input)) return { diff: "", gap: "No diff: it was recorded in metadata-only mode." };
  if (SHED in data && Object.values(tool_input).includes(SHED_TEXT))
    return { diff: "", gap: "No diff: its content was shed to keep the database within its size limit." };

  const diff = diffOfCall(data) ?? "";
  if (SHORTENED in data) return { diff, gap: "The call was too large to keep whole, so parts are missing." };
  const { type, originalFile } = asData(tool_response);
  if (tool_name === "Write" && type !== "create" && typeof originalFile !== "string")
    return { diff, gap: "What the file held before is not in the log, so every line shows as new." };
  return diff ? { diff } : { diff, gap: "It left the file as it was." };
}
