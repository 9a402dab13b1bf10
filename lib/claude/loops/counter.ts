import { applyEdits, modify } from "jsonc-parser";
import { formatOf } from "./state";

/** The text of the state file at `path` with its counter at `iteration`, and all else as it was. */
export function withCounter(
  path: string,
  text: string,
  iteration: number,
  counter = formatOf(path)?.counter,
): string {
  if (!counter) return text;
  return path.endsWith(".json")
    ? applyEdits(text, modify(text, [counter], iteration, {}))
    : text.replace(new RegExp(`(?<=^[ \\t]*${counter}[ \\t]*:[ \\t"']*)\\d+`, "m"), String(iteration));
}
