import type { ForeignFields } from "@/domain/findings/finding";
import { crossingsAffected, incidentsOf } from "@/lib/findings/analysis/origin/crossings";
import { draftOf } from "@/lib/findings/analysis/origin/draft";
import type { Rule } from "@/lib/findings/rule";

export const foreignBlock: Rule<ForeignFields> = {
  kind: "foreign-block",
  title: "Foreign block",
  severity: "error",
  alarms: true,
  content: { needs: "what hooks said" },
  manual: {
    meaning:
      "A hook blocked one session (the **victim**), or denied it a tool, over the work of another (the **owner**). " +
      "Its reason has the owner's words or id, or names a file that the owner's state file points at.",
    advice: "Tell the victim to leave it, and have the hook keep its state by `session_id`.",
  },
  find: (history, from) =>
    incidentsOf(history, "foreign-block", from).map(([identity, same]) => draftOf(history, identity, same)),
  affected: crossingsAffected,
};
