import { type Payload, toolArgument } from "@/domain/events/payload";
import { isObject } from "@/domain/text/json";

interface Replacement {
  before: string;
  after: string;
}

const textOf = (value: unknown) => (typeof value === "string" ? value : "");

const linesOf = (text: string) => new Set(text.split("\n").flatMap((line) => line.trim() || []));

function replacementsOf(call: Payload): Replacement[] {
  const { tool_input: input = {}, tool_response: response } = call;
  if (call.tool_name === "Write") {
    return [
      { before: isObject(response) ? textOf(response.originalFile) : "", after: textOf(input.content) },
    ];
  }
  return (Array.isArray(input.edits) ? input.edits : [input]).filter(isObject).map((edit) => ({
    before: textOf(edit.old_string),
    after: textOf(edit.new_string ?? edit.new_source),
  }));
}

/** Which of these lines are gone after a call. An Edit gives parts of lines, so a part of one counts. */
function droppedBy(call: Payload, lines: readonly string[]): string[] {
  const content = call.tool_name === "Write" ? toolArgument(call, "content") : undefined;
  if (content !== undefined) {
    const whole = linesOf(content);
    return lines.filter((line) => !whole.has(line) && !content.includes(line));
  }
  const replacements = replacementsOf(call);
  return lines.filter((line) =>
    replacements.some(({ before, after }) => before.includes(line) && !after.includes(line)),
  );
}

/** The lines that one session's calls left in a file, and that another's call then took out. */
export function lostLines(earlier: readonly Payload[], later: Payload): string[] {
  const written = new Set<string>();
  for (const call of earlier) {
    for (const line of droppedBy(call, [...written])) written.delete(line);
    for (const { before, after } of replacementsOf(call)) {
      const old = linesOf(before);
      for (const line of linesOf(after)) if (!old.has(line)) written.add(line);
    }
  }
  return droppedBy(later, [...written]);
}

/** The lines that one session's Edits took out of a file, and that another's Write put back. */
export function revivedLines(earlier: readonly Payload[], later: Payload): string[] {
  const content = later.tool_name === "Write" ? (toolArgument(later, "content") ?? "") : "";
  const replacements = earlier.flatMap(replacementsOf);
  return replacements
    .filter(
      ({ before }) => content.includes(before) && !replacements.some(({ after }) => after.includes(before)),
    )
    .flatMap(({ before, after }) => [...linesOf(before)].filter((line) => !linesOf(after).has(line)));
}
