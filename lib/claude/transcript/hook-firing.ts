import type { HookRun } from "@/domain/hooks/run";
import { hashId } from "@/domain/text/hash";
import type { Memory, RowObservation } from "./memory";

/*
 * The hooks of one event share its `firing` id, which for a tool's events is the tool call's. One run can leave
 * several rows, and two plugins can have the same command, so each run of a command takes a numbered slot.
 */

type Slot = NonNullable<Memory["runs"]>[number];

/** More than the hooks of the firings whose rows can be mixed. */
const SLOTS_KEPT = 32;

/** An http hook's failure does not name it. A summary does, if there is only one. */
const HTTP = "http:";

function observe(
  firing: string | undefined,
  run: HookRun,
  memory: Memory,
  choose: (slots: Slot[]) => Slot | undefined,
  hook = run.command ?? (run.via === "http" ? HTTP : undefined),
): RowObservation & { slot?: Slot } {
  if (!firing || !hook) return { kind: "hook.run", data: run };

  const { runs = [] } = memory;
  const of = hashId(firing, run.event, hook);
  const slots = runs.filter((slot) => slot.of === of);
  const known = choose(slots);
  const slot = known ?? { of, nth: slots.length, ms: run.durationMs, blocked: run.outcome === "blocked" };
  if (!known) memory.runs = [...runs.slice(1 - SLOTS_KEPT), slot];
  return { kind: "hook.run", key: `run:${of}:${slot.nth}`, data: run, slot };
}

/** Only a block is told twice: as the hook's output, and as what the model is given. */
export function observeRun(firing: string | undefined, run: HookRun, memory: Memory): RowObservation {
  const { slot: _, ...observation } = observe(firing, run, memory, (slots) =>
    slots.find(({ blocked }) => blocked && run.outcome === "blocked"),
  );
  return observation;
}

/** A summary tells again of the runs that had a row of their own, with the same durations. */
export function runsOfSummary(firing: string | undefined, runs: HookRun[], memory: Memory): RowObservation[] {
  const taken = new Set<Slot | undefined>();
  const urls = runs.filter(({ command = "" }) => /^https?:\/\//.test(command));
  return runs.map((run) => {
    const isAlone = runs.every((other) => other === run || other.command !== run.command);
    const choose = (slots: Slot[]) => {
      const free = slots.filter((slot) => !taken.has(slot));
      return (
        free.find(({ ms }) => ms === run.durationMs) ?? free.find(({ ms }) => isAlone || ms === undefined)
      );
    };
    const hook = urls.length === 1 && urls[0] === run ? HTTP : run.command;
    const { slot, ...observation } = observe(firing, run, memory, choose, hook);
    taken.add(slot);
    return observation;
  });
}
