import type { Db } from "@/db/open";
import { groupBy, unique } from "@/domain/collections";
import type { EventOrigin } from "@/domain/findings/origin";
import type { Firing } from "@/domain/hooks/firing";
import { originOfEvent } from "./origin-of-event";

/** The origins of these events and of what their firings' hooks said. A block and its run have the same one. */
export function originsOfFirings(
  db: Db,
  eventIds: readonly number[],
  firings: readonly Firing[],
): EventOrigin[] {
  const runIds = firings.flatMap(({ hooks }) =>
    hooks.flatMap(({ run, effects }) => (run && effects.length > 0 ? run.id : [])),
  );
  const origins = unique([...eventIds, ...runIds]).flatMap((id) => originOfEvent(db, id) ?? []);
  return Array.from(
    groupBy(origins, ({ sourceId, words }) => `${sourceId} ${words}`).values(),
    ([first]) => first,
  );
}
