import type { ForeignFields } from "@/domain/findings/finding";
import { crossingsAffected, incidentsOf } from "@/lib/findings/analysis/origin/crossings";
import { draftOf } from "@/lib/findings/analysis/origin/draft";
import type { Rule } from "@/lib/findings/rule";

export const foreignContext: Rule<ForeignFields> = {
  kind: "foreign-context",
  title: "Foreign context",
  severity: "warning",
  alarms: false,
  betweenSessions: true,
  content: { needs: "what hooks said" },
  manual: {
    meaning:
      "A hook's context or rewrite gave a session the words of another that was running, or in another project. " +
      "Recalling an ended session of the same project is no finding, though the timeline shows its origin.",
    advice: "Tell the session whose words they are, or `/clear` it. If the sharing is meant, mute the hook.",
  },
  find: (history, from) =>
    incidentsOf(history, "foreign-context", from).map(([identity, same]) => draftOf(history, identity, same)),
  affected: crossingsAffected,
};
