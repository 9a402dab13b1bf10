import { groupBy } from "@/domain/collections";
import { rules, rulesByTopic } from "@/lib/findings/catalog";
import type { Rule } from "@/lib/findings/rule";
import { code, table } from "./markdown";

export const findingsList = () =>
  Object.entries(rulesByTopic)
    .flatMap(([topic, ofTopic]) => [`## ${topic}`, ...ofTopic.flatMap(entryOf)])
    .join("\n\n");

const entryOf = ({ kind, severity, alarms, manual }: Rule) => [
  `### ${code(kind)}`,
  `_Severity: ${severity}${alarms ? ", with an alarm" : ""}._ ${manual.meaning}`,
  `**What to do.** ${manual.advice}`,
];

export const findingsWithoutContent = () =>
  table(
    ["Findings", "In metadata-only mode"],
    [...groupBy(rules, effectOf)]
      .sort(([a], [b]) => a.localeCompare(b, "en"))
      .map(([effect, alike]) => [alike.map(({ kind }) => code(kind)).join(", "), effect]),
  );

function effectOf({ content }: Rule): string {
  if (content === "none") return "The same";
  return "needs" in content ? `Lost without ${content.needs}` : `Raised without ${content.quotes}`;
}
