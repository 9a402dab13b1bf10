import type { FiredRun } from "@/domain/hooks/firing";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import type { HookRun } from "@/domain/hooks/run";
import type { Selection } from "@/domain/hooks/selection";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import { definitionsBehind } from "@/lib/claude/dispatch/match";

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

/** Whether a run that has a name bears this hook's. */
export function isRunOf({ event, command = "", pluginRoot }: HookRun, hook: HookDefinition): boolean {
  if (pluginRoot !== undefined && hook.plugin && hook.plugin.root !== pluginRoot) return false;
  return (
    definitionsBehind({ event, hook: command, via: "", tool: "" }, [{ ...hook, ours: false }]).length > 0
  );
}

const unlikeliness = ({ fires }: Selection) => [true, null, false].indexOf(fires);

/** A Stop's summary lists every hook, and says nothing of what most of them answered. */
export const isOnlyListed = ({ data }: SeenRun) => data.outcome === undefined;

function canHaveMade({ via }: HookRun, { definition, fires }: Selection): boolean {
  if (fires === false || definition.ours) return false;
  // A hook that is not declared async can still send itself to the background.
  if (via === "async") return definition.type === "command";
  return via === "http" ? definition.type === "http" : !definition.async;
}

/** Shorter words could stand in a command by chance. */
const TELLING_LENGTH = 8;

function likeliest(run: HookRun, suspects: Selection[]): Selection[] {
  const words = effectsOf(run).flatMap(({ text = "" }) => (text.length >= TELLING_LENGTH ? text : []));
  const signs = [
    (hook: HookDefinition) => words.some((text) => commandOfHook(hook).includes(text)),
    (hook: HookDefinition) => run.via === "async" && hook.async,
  ];
  const fitting = signs.map((sign) => suspects.filter(({ definition }) => sign(definition)));
  return fitting.find((some) => some.length > 0) ?? suspects;
}

/** Says whose each run is: by its name or, where the client gave none, by ruling out the other hooks. */
export function attribute(selections: readonly Selection[], runs: readonly SeenRun[]): Attribution[] {
  const all: Attribution[] = runs.map((run) => ({ run, selection: undefined, suspects: [] }));
  const holderOf = (selection: Selection) => all.find((one) => one.selection === selection);
  const likeliestFirst = selections.toSorted((a, b) => unlikeliness(a) - unlikeliness(b));

  for (const one of all.filter(({ run }) => run.data.command !== undefined)) {
    const namesakes = likeliestFirst.filter(({ definition }) => isRunOf(one.run.data, definition));
    one.selection = namesakes.find((selection) => !holderOf(selection)) ?? namesakes[0];
  }

  for (const one of all.filter(({ run }) => run.data.command === undefined)) {
    const isOpen = (selection: Selection) => {
      const holder = holderOf(selection);
      return (!holder || isOnlyListed(holder.run)) && canHaveMade(one.run.data, selection);
    };
    one.suspects = likeliest(one.run.data, selections.filter(isOpen));
    const [suspect, another] = one.suspects;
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
