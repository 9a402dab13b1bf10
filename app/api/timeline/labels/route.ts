import { route } from "@/app/api/query";
import { idsQuery } from "@/app/api/timeline/ids";
import { getEvent } from "@/db/queries/events";
import { labelsOf } from "@/db/queries/timeline";
import { runNamer } from "@/lib/actions/hooks/name-runs";

export const GET = route(idsQuery, (host, { ids }) => {
  const name = runNamer(host);
  return Response.json(
    labelsOf(host.db, ids).map(({ id, kind, label }) => {
      const run = kind === "hook.run" && getEvent(host.db, id);
      return { id, label: run ? name(run).label : label };
    }),
  );
});
