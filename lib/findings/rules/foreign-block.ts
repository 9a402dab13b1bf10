import type { ForeignFields } from "@/domain/findings/finding";
import { relativeTo, shortId } from "@/domain/text/format";
import { crossingsAffected, incidentsOf } from "@/lib/findings/analysis/origin/crossings";
import { draftOf } from "@/lib/findings/analysis/origin/draft";
import type { Rule } from "@/lib/findings/rule";

export const foreignBlock: Rule<ForeignFields> = {
  kind: "foreign-block",
  title: "Foreign block",
  severity: "error",
  alarms: true,
  betweenSessions: true,
  content: { needs: "what hooks said" },
  manual: {
    meaning:
      "A hook blocked one session (the **victim**), or denied it a tool, over the work of another (the **owner**). " +
      "Its reason has the owner's words or id, or names a file that the owner's state file points at; " +
      "or the hook reads a flag file that the owner set.",
    advice: "Tell the victim to leave it, and have the hook keep its state by `session_id`.",
  },
  find: (history, from) =>
    incidentsOf(history, "foreign-block", from).map(([identity, same]) => draftOf(history, identity, same)),
  affected: crossingsAffected,
  notice({ status, owner, victim, said, hookName, carrier }, session) {
    if (status !== "open" || session.id !== victim) return undefined;
    const hook = hookName ? `the hook \`${hookName}\`` : "a hook";
    const did = said === "denial" ? "denied this session a tool call" : "blocked this session";
    const way = carrier ? `, by way of ${relativeTo(session.project, carrier)}` : "";
    return `${hook} ${did} over the work of session ${shortId(owner)}${way}.`;
  },
};
