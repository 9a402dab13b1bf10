import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import type { PreparedObservation } from "./prepare";

/** Enough to be worth a message between threads, and little enough to be garbage before it is next collected. */
const FULL = { observations: 100, characters: 200_000 };

/** Gathers what a reader reads into loads. The mode is looked up for each, since it can be set meanwhile. */
export function* loadsOf<Item extends { observations: readonly PreparedObservation[] }>(
  home: HomePaths,
  read: (isMetadataOnly: () => boolean) => Iterable<Item>,
): Generator<Item[], void> {
  let load: Item[] = [];
  let fullness = 0;
  let metadataOnly: boolean | undefined;
  for (const item of read(() => (metadataOnly ??= readSettings(home).settings.metadataOnly))) {
    load.push(item);
    for (const { json } of item.observations)
      fullness += Math.max(1 / FULL.observations, json.length / FULL.characters);
    if (fullness < 1) continue;
    yield load;
    [load, fullness, metadataOnly] = [[], 0, undefined];
  }
  if (load.length > 0) yield load;
}
