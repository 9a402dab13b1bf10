import type { History } from "@/domain/findings/history";
import type { Dropped } from "@/domain/hooks/run";
import {
  commonDraft,
  consequenceOf,
  faultyHooks,
  severityOf,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, passedSilently, ranWell } from "@/lib/findings/analysis/hooks/recovery";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookOutputIgnored: Rule = {
  kind: "hook-output-ignored",
  title: "Hook output ignored",
  severity: "warning",
  alarms: false,
  content: { quotes: "the hook's output and its exact fault" },
  manual: {
    meaning:
      "A hook answered and Claude Code dropped the answer. There is text around the JSON (often from a " +
      "shell profile), the JSON is malformed, there are two documents, or a field is wrong, such as " +
      "`hookSpecificOutput` with no `hookEventName`. On PreToolUse it is an error, unless the answer was " +
      "to allow.",
    advice: "Print one JSON object, built with an encoder, and send all other text to standard error.",
  },
  find,
};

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

function find(history: History): Draft[] {
  return faultyHooks(history, "ignored").flatMap((faulty) => {
    const { last } = faulty;
    if (!last.data.dropped) return [];
    const { cause, reason, decision, line, column } = last.data.dropped;
    const why = `its output has ${reason}${cause === "malformed" ? ` at line ${line}, column ${column}` : ""}`;
    const lost = `${decision ? `answered “${decision}”` : "answered"}, and Claude Code dropped that: ${cause === "malformed" ? `the JSON is malformed, as ${why}` : why}`;
    const wasGrant = decision === "allow" || decision === "approve";
    const consequence = wasGrant ? "The usual permission rules applied." : consequenceOf(faulty);
    // A guard answers only some calls, so letting another through shows nothing.
    const isOver =
      isOutdated(history, faulty) ||
      ranWell(history, faulty, ["answered", "blocked"]) ||
      passedSilently(history, faulty, true);
    const { label, detail } = remedies[cause];
    return {
      ...commonDraft(faulty, { Dropped: decision, "Standard output": last.data.stdout }),
      open: !isOver,
      severity: wasGrant ? "warning" : severityOf(faulty),
      summary: `${subjectOf(faulty)} ${lost}. ${consequence}`,
      story: [{ text: `The hook ${lost}. ${consequence}`, event: last }],
      fixes: isOver ? [] : [{ action: "manual", label, detail: detail + whereOf(faulty) }],
    };
  });
}
