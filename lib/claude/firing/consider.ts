import { describeEffects, type Effect, effectKinds, mainEffectOf } from "@/domain/hooks/effect";
import { type ConsideredHook, type Firing, nameOfRun, UNNAMED_HOOK } from "@/domain/hooks/firing";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import type { HookRun } from "@/domain/hooks/run";
import type { Selection, Trigger } from "@/domain/hooks/selection";
import { traitsOf } from "@/lib/claude/dispatch/events";
import { foldEffects } from "@/lib/claude/dispatch/fold";
import { wasMeantFor, whyNeverFires } from "@/lib/claude/dispatch/never-fires";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { type Attribution, attribute, type SeenRun, type Wording } from "./attribute";

/** What the log holds of a firing. */
export interface Evidence {
  /** In the order in which they ended. */
  runs: readonly SeenRun[];
  /** Whether hookscope's recorder reported the event. */
  hasPayload: boolean;
  /** True only if it is certain that the session had called on no skill or command. */
  hasUsedNoSkill(): boolean;
  wordingOf: Wording;
  /** Why a hook that matches, and left no trace, cannot be taken to have run. */
  doubt(hook: HookDefinition): string | undefined;
}

/** Joins the hooks that the client would choose with the runs that were seen. With no evidence, it is imagined. */
export function considerHooks(
  trigger: Trigger,
  definitions: readonly HookDefinition[],
  evidence?: Evidence,
): Pick<Firing, "hooks" | "stood"> {
  const selections = selectHooks(trigger, definitions);
  const attributions = evidence ? attribute(selections, evidence.runs, evidence.wordingOf) : [];
  const { byRun } = foldEffects(
    trigger,
    attributions.map(({ run }) => run.data),
  );
  const seen = attributions.flatMap((attribution, place) => {
    const effects = byRun[place] ?? [];
    return effects.length === 0 && isListedAlready(attribution, attributions)
      ? []
      : seenHook(attribution, effects);
  });
  const wasDenied = byRun.flat().some(({ kind }) => kind === "denied");
  const hasRecorder = selections.some(({ definition, fires }) => definition.ours && fires);
  const unseen = selections
    .filter((selection) => attributions.every((one) => one.selection !== selection))
    .map((selection) => ({
      ...unseenHook(selection, { attributions, wasDenied, hasRecorder }, evidence),
      ...remedyOf(selection, trigger),
    }));
  const stood = seen.flatMap(({ name, effects }) =>
    effects.flatMap((effect) => (effect.overruledBy === undefined ? { ...effect, by: name } : [])),
  );
  return {
    hooks: [...seen, ...unseen].sort((a, b) => rankOf(a) - rankOf(b)),
    stood: stood.sort((a, b) => effectKinds.indexOf(a.kind) - effectKinds.indexOf(b.kind)),
  };
}

/** The late, unnamed answer of a background hook, where a Stop's summary has each that can have given it. */
const isListedAlready = ({ selection, suspects }: Attribution, all: readonly Attribution[]) =>
  !selection &&
  suspects.length > 0 &&
  suspects.every((suspect) => all.some((one) => one.selection === suspect));

function rankOf({ effects, run, fires, ours }: ConsideredHook): number {
  const main = mainEffectOf(effects);
  if (main) return effectKinds.indexOf(main.kind);
  return effectKinds.length + [run, fires && !ours, fires === null && !ours, !ours, true].findIndex(Boolean);
}

function identityOf(definition: HookDefinition) {
  const { name, source, plugin, file, line, matcher, condition = null, ours } = definition;
  const command = commandOfHook(definition);
  return { name, command, source, plugin: plugin?.name ?? null, file, line, matcher, condition, ours };
}

const strangerOf = (run: HookRun) => ({
  ...{ name: nameOfRun(run), command: run.command ?? null, source: null, plugin: run.plugin ?? null },
  ...{ file: null, line: null, matcher: null, condition: null, ours: false },
});

function seenHook(attribution: Attribution, effects: Effect[]): ConsideredHook {
  const { data, ...run } = attribution.run;
  const { selection } = attribution;
  const identity = selection ? identityOf(selection.definition) : strangerOf(data);
  return {
    ...identity,
    fires: true,
    reason: [
      data.outcome === "cancelled" && CUT_OFF,
      whyItRan(attribution),
      effects.length === 0 && isUnheard(data) && UNHEARD,
    ]
      .filter(Boolean)
      .join(" "),
    fix: null,
    effect: describeEffects(effects),
    effects,
    run,
  };
}

const CUT_OFF = "It was killed before it had finished, at its time limit or by an interrupt.";

const UNHEARD = "What it printed is plain text, which the model is not given on this event.";

const isUnheard = ({ event, stdout = "" }: HookRun) =>
  /^\s*[^\s{]/.test(stdout) && traitsOf(event)?.context === "json";

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

function whyItRan({ selection, suspects }: Attribution): string {
  if (!selection) {
    return suspects.length > 0
      ? `Claude Code did not name it. It is ${either.format(suspects.map(({ definition }) => definition.name))}; the tap would tell which.`
      : "It was seen to run, and is in none of the settings or plugins that hookscope read.";
  }
  if (suspects.length > 1)
    return "Claude Code did not name the hook that answered, but only this one has its words.";
  if (suspects.length > 0)
    return "Claude Code did not name the hook that answered, and no other known one fits.";
  if (selection.fires === null) return "It was seen to run.";
  return selection.fires
    ? selection.reason
    : `It was seen to run, although the settings as read say otherwise: ${selection.reason}`;
}

/** A hook that no event can set off has a better reason to give than that this one did not. */
function remedyOf({ definition, fires, reason }: Selection, trigger: Trigger): Partial<ConsideredHook> {
  if (fires !== false) return {};
  const { off } = definition;
  const dead = off ? undefined : whyNeverFires(definition, trigger.clientVersion);
  const changes = [
    dead?.corrected && `Write ${dead.corrected}.`,
    dead?.meant?.condition === null && 'Remove its "if".',
    off?.belongsIn && `Move it to ${off.belongsIn}.`,
  ];
  const fix = wasMeantFor(definition, trigger) ? changes.filter(Boolean).join(" ") : "";
  return { reason: dead?.reason ?? reason, fix: fix || null };
}

/** What is known of a firing's other hooks. */
interface Others {
  attributions: readonly Attribution[];
  wasDenied: boolean;
  /** One of hookscope's entries matches, which accounts for the payload. */
  hasRecorder: boolean;
}

function unseenHook(selection: Selection, others: Others, evidence?: Evidence): ConsideredHook {
  const { attributions, wasDenied, hasRecorder } = others;
  const { definition, fires, reason } = selection;
  const hook = { ...identityOf(definition), fires, reason, fix: null, effect: null, effects: [], run: null };
  if (!evidence) return hook;
  if (definition.ours && evidence.hasPayload && (fires || !hasRecorder))
    return { ...hook, fires: true, reason: "It recorded this event." };
  if (selection.cause === "scope" && definition.scope?.kind !== "agent" && evidence.hasUsedNoSkill())
    return { ...hook, fires: false, reason: `${reason} The session had used no skill or command.` };
  if (!fires) return hook;
  if (attributions.some((one) => !one.selection && one.suspects.includes(selection)))
    return { ...hook, reason: `${reason} It may be the ${UNNAMED_HOOK}.` };
  const doubt = evidence.doubt(definition);
  if (doubt) return { ...hook, fires: null, reason: `${reason} ${doubt}` };
  const absence =
    wasDenied && !definition.async
      ? "Its run is inferred: it was silent, or it refused too, since Claude Code keeps only one refusal."
      : "A silent run can only be inferred.";
  return { ...hook, reason: `${reason} ${absence}` };
}
