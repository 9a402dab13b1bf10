import type { FiredRun } from "@/domain/hooks/firing";
import type { HookDefinition } from "@/domain/hooks/hook";
import type { HookRun } from "@/domain/hooks/run";
import type { Selection } from "@/domain/hooks/selection";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import { definitionsBehind } from "@/lib/claude/dispatch/match";
import { holdsWords } from "./wording";

export interface SeenRun extends FiredRun {
  data: HookRun;
}

export interface Attribution {
  run: SeenRun;
  /** Undefined when no known hook can have made the run, or several can. */
  selection: Selection | undefined;
  /** Of a run that the client did not name: the hooks that can have made it. */
  suspects: Selection[];
}

/** Those of the hooks that can have made a run, going by its name or else by its kind. */
export function hooksBehind(run: HookRun, hooks: readonly HookDefinition[]): HookDefinition[] {
  const { event, command = "", via = "", pluginRoot } = run;
  const possible = hooks.filter(({ plugin }) => !pluginRoot || !plugin || plugin.root === pluginRoot);
  const behind = definitionsBehind({ event, hook: command, via, tool: "" }, possible);
  // The recorder's entry is also what continues hookscope's own loop.
  return behind.length > 0 ? behind : hooks.filter((hook) => hook.ours && hook.command === command);
}

function selectionsBehind({ data }: SeenRun, selections: readonly Selection[]): Selection[] {
  const behind = hooksBehind(
    data,
    selections.map(({ definition }) => definition),
  );
  return selections.filter(({ definition }) => behind.includes(definition));
}

const unlikeliness = ({ fires }: Selection) => [true, null, false].indexOf(fires);

/** A Stop's summary lists every hook, and says nothing of what most of them answered. */
export const isOnlyListed = ({ data }: SeenRun) =>
  data.event.endsWith("Stop") && data.command !== undefined && data.outcome === undefined;

/** A hook's command and script. */
export type Wording = (hook: HookDefinition) => string;

function authorsOf({ data }: SeenRun, suspects: Selection[], wordingOf: Wording): Selection[] {
  const texts = effectsOf(data).flatMap(({ text }) => text ?? []);
  return suspects.filter(({ definition }) => texts.some((text) => holdsWords(wordingOf(definition), text)));
}

/** Says whose each run is: by its name or, where the client gave none, by ruling out others or by its words. */
export function attribute(
  selections: readonly Selection[],
  runs: readonly SeenRun[],
  wordingOf: Wording,
): Attribution[] {
  const all: Attribution[] = runs.map((run) => ({ run, selection: undefined, suspects: [] }));
  const holderOf = (selection: Selection) => all.find((one) => one.selection === selection);
  const likeliestFirst = selections.toSorted((a, b) => unlikeliness(a) - unlikeliness(b));

  for (const one of all.filter(({ run }) => run.data.command !== undefined)) {
    const namesakes = selectionsBehind(one.run, likeliestFirst);
    one.selection = namesakes.find((selection) => !holderOf(selection)) ?? namesakes[0];
  }

  for (const one of all.filter(({ run }) => run.data.command === undefined)) {
    const isOpen = (selection: Selection) => {
      const holder = holderOf(selection);
      return holder ? isOnlyListed(holder.run) : selection.fires !== false;
    };
    one.suspects = selectionsBehind(one.run, selections.filter(isOpen));
    const [suspect, another] =
      one.suspects.length > 1 ? authorsOf(one.run, one.suspects, wordingOf) : one.suspects;
    if (!suspect || another) continue;
    const listed = holderOf(suspect);
    if (listed) {
      one.run = { ...listed.run, data: { ...listed.run.data, ...one.run.data } };
      all.splice(all.indexOf(listed), 1);
    }
    one.selection = suspect;
  }
  return all;
}
