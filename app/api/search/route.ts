import * as z from "zod";
import { route } from "@/app/api/query";
import { getEvent } from "@/db/queries/events";
import { search } from "@/db/queries/search";
import type { SearchResults } from "@/domain/events/search";
import { runNamer } from "@/lib/actions/hooks/name-runs";

const searchQuery = z.object({
  q: z.string().default(""),
  limit: z.coerce.number().int().min(1).max(200).default(40),
});

export const GET = route(searchQuery, (host, { q, limit }) => {
  const { sessions, events } = search(host.db, q, limit);
  const name = runNamer(host);
  const named = events.map((hit) => {
    const run = hit.kind === "hook.run" && getEvent(host.db, hit.id);
    return run ? { ...hit, hook: name(run).name } : hit;
  });
  return Response.json({ sessions, events: named } satisfies SearchResults);
});
