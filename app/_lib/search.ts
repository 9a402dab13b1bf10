import { getEvent } from "@/db/queries/events";
import { type SearchRequest, search } from "@/db/queries/search";
import type { EventHit, SearchResults } from "@/domain/events/search";
import { runNamer } from "@/lib/actions/hooks/name-runs";
import type { Context } from "@/lib/runtime/context";

/** A search, in which each run has the name of its hook. */
export function searchAndName(context: Context, text: string, request: SearchRequest): SearchResults {
  const results = search(context.db, text, request);
  const name = runNamer(context);
  function named(hit: EventHit): EventHit {
    const run = hit.kind === "hook.run" && getEvent(context.db, hit.id);
    return run ? { ...hit, hook: name(run).name } : hit;
  }
  return {
    ...results,
    events: results.events.map(named),
    groups: results.groups.map((group) => ({ ...group, events: group.events.map(named) })),
  };
}
