import { findingsList, findingsWithoutContent } from "./findings";
import { kindsTable } from "./kinds";

/** The parts of the manual that are made from the code, as Markdown, by the name in their marker. */
export const lists: Record<string, string> = {
  findings: findingsList(),
  "findings-without-content": findingsWithoutContent(),
  kinds: kindsTable(),
};
