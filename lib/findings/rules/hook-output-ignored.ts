import type { Dropped } from "@/domain/hooks/run";
import {
  accountOf,
  consequenceOf,
  severityOf,
  subjectOf,
  troublesOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, passedSilently, ranWell } from "@/lib/findings/analysis/hooks/recovery";
import { detector } from "@/lib/findings/rule";

const remedies: Record<Dropped["cause"], { label: string; detail: string }> = {
  noise: {
    label: "Print nothing but the JSON",
    detail:
      "Send other text to standard error with >&2. If a shell profile prints it, let it do so only in an interactive shell.",
  },
  malformed: {
    label: "Build the JSON with an encoder",
    detail: "jq -n --arg, JSON.stringify and json.dumps escape the quotes and line breaks that break it.",
  },
  several: { label: "Print one JSON object", detail: "Merge the answers, or exit after the first." },
  misshapen: {
    label: "Correct the answer's fields",
    detail:
      'What belongs to one event goes inside "hookSpecificOutput", beside a "hookEventName" that names it.',
  },
};

export const hookOutputIgnored = detector("hook-output-ignored", (history) =>
  troublesOf(history, "ignored").flatMap((trouble) => {
    const { last } = trouble;
    if (!last.data.dropped) return [];
    const { cause, reason, decision, line, column } = last.data.dropped;
    const why = `its output has ${reason}${cause === "malformed" ? ` at line ${line}, column ${column}` : ""}`;
    const lost = `${decision ? `answered “${decision}”` : "answered"}, and Claude Code dropped that: ${cause === "malformed" ? `the JSON is malformed, as ${why}` : why}`;
    const wasGrant = decision === "allow" || decision === "approve";
    const consequence = wasGrant ? "The usual permission rules applied." : consequenceOf(trouble);
    // A guard answers only some calls, so letting another through shows nothing.
    const isOver =
      isOutdated(history, trouble) ||
      ranWell(history, trouble, ["answered", "blocked"]) ||
      passedSilently(history, trouble, true);
    const { label, detail } = remedies[cause];
    return {
      ...accountOf(trouble, { Dropped: decision, "Standard output": last.data.stdout }),
      open: !isOver,
      severity: wasGrant ? "warning" : severityOf(trouble),
      summary: `${subjectOf(trouble)} ${lost}. ${consequence}`,
      story: [{ text: `The hook ${lost}. ${consequence}`, event: last }],
      fixes: isOver ? [] : [{ action: "manual", label, detail: detail + whereOf(trouble) }],
    };
  }),
);
