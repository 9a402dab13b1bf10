import { groupBy } from "@/domain/collections";
import { formatDuration, formatList, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import type { EffectKind } from "./effect";
import {
  type ConsideredHook,
  type CreditedEffect,
  type Firing,
  hooksToShow,
  type Standing,
  standingOf,
  standings,
  titleOf,
} from "./firing";

const deeds: Record<EffectKind, string> = {
  halted: "Session stopped by",
  denied: "Denied by",
  blocked: "Blocked by",
  asked: "Put to the user by",
  deferred: "Deferred by",
  failed: "Failure in",
  dropped: "Answer dropped from",
  rewrote: "Rewritten by",
  allowed: "Allowed by",
  context: "Context added by",
  message: "Message to the user from",
};

/** "Denied by guard: no force pushes". */
export function describeDeed({ kind, by, text, input, cut }: CreditedEffect): string {
  const said = input ? JSON.stringify(input) : text;
  return `${deeds[kind]} ${by}${cut ? ", cut to a preview" : ""}${said ? `: ${oneLine(said)}` : ""}`;
}

const counted: Record<Standing, string> = {
  ran: "seen to run",
  inferred: "inferred to have run",
  "would run": "would run",
  unknown: "unknown",
  skipped: "skipped",
};

/** One sentence on how the hooks fared: "3 hooks: 1 seen to run and 2 skipped." */
export function summaryOf(firing: Firing): string {
  const hooks = hooksToShow(firing);
  const besides = hooks.length < firing.hooks.length ? ", besides hookscope's recorder" : "";
  if (hooks.length === 0) return `No hook is known on ${firing.event}${besides}.`;
  const groups = groupBy(hooks, (hook) => standingOf(hook, firing));
  const counts = standings.flatMap((standing) => {
    const group = groups.get(standing);
    return group ? `${group.length} ${counted[standing]}` : [];
  });
  return `${plural(hooks.length, "hook")}: ${formatList(counts)}.`;
}

export const placeOf = ({ file, line }: ConsideredHook, { project }: Firing) =>
  file && `${relativeTo(project, file)}:${line}`;

const marks: Record<Standing, string> = {
  ran: "●",
  inferred: "○",
  "would run": "●",
  unknown: "?",
  skipped: "✗",
};

function linesOfHook(hook: ConsideredHook, firing: Firing): string[] {
  const { name, command, reason, fix, effect, run } = hook;
  const standing = standingOf(hook, firing);
  const took = typeof run?.durationMs === "number" ? ` in ${formatDuration(run.durationMs)}` : "";
  const verdict = standing === "inferred" ? "ran (inferred)" : standing + took;
  const origin = [placeOf(hook, firing), command && command !== name && oneLine(command, 80)];
  const details = [effect && `→ ${effect}`, reason, fix && `Fix: ${fix}`, origin.filter(Boolean).join("  ")];
  return [
    `${marks[standing]} ${name}  ${verdict}`,
    ...details.flatMap((line) => (line ? `    ${line}` : [])),
  ];
}

/** A firing for a terminal or a test's report. What it quotes is recorded text, with its control characters. */
export function formatFiring(firing: Firing, named = (id: string) => id): string {
  const { label, project, recorded, caveats } = firing;
  const where = recorded
    ? `${recorded.eventId === null ? "In" : `Event ${recorded.eventId} of`} session ${named(shortId(recorded.sessionId))}.`
    : `Imagined in ${project}, running nothing.`;
  const paragraphs = [
    [titleOf(firing) + (label && `: ${oneLine(label, 100)}`), `${where} ${summaryOf(firing)}`],
    firing.stood.map(describeDeed),
    ...hooksToShow(firing).map((hook) => linesOfHook(hook, firing)),
    [
      ...caveats.map((caveat) => `Note: ${caveat}`),
      ...(recorded?.siblings ?? []).map(
        ({ event, eventId }) => `This call's ${event}: hookscope why ${eventId}`,
      ),
    ],
  ];
  return paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n");
}
