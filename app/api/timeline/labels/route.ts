import { route } from "@/app/api/query";
import { idsQuery } from "@/app/api/timeline/ids";
import { getEvent } from "@/db/queries/events";
import { named } from "@/db/queries/names";
import { labelsOf } from "@/db/queries/timeline";
import { runNamer } from "@/lib/actions/hooks/name-runs";

/** Their labels are sentences of ours about a session. Others are recorded text. */
const ABOUT_SESSIONS = ["action", "hijack.prevented", "loop.joined", "session.nested"];

export const GET = route(idsQuery, (host, { ids }) => {
  const name = runNamer(host);
  return Response.json(
    labelsOf(host.db, ids).map(({ id, kind, label }) => {
      if (ABOUT_SESSIONS.includes(kind)) return { id, label: named(host.db, label) };
      const run = kind === "hook.run" && getEvent(host.db, id);
      return { id, label: run ? name(run).label : label };
    }),
  );
});
