import { route } from "@/app/api/query";
import { idsQuery } from "@/app/api/timeline/ids";
import { getEvent } from "@/db/queries/events";
import { isPartOfFiring, sourcesOf } from "@/db/queries/firing";
import { getSession } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import type { RowFirings } from "@/domain/events/timeline";
import type { Firing } from "@/domain/hooks/firing";
import { isGoalOf } from "@/domain/hooks/goal";
import { originsOfFirings } from "@/lib/actions/findings/origins-of-firings";
import { explainEvent } from "@/lib/actions/hooks/explain-event";
import { writeTest } from "@/lib/actions/hooks/regression/write-test";
import { replayCommand } from "@/lib/actions/hooks/replay";
import type { ConsoleHost } from "@/lib/runtime/console-host";

export const GET = route(idsQuery, (host, { ids }) => {
  const events = ids.flatMap((id) => getEvent(host.db, id) ?? []).filter(isPartOfFiring);
  const run = events.find(
    ({ id, kind, sessionId, data }) =>
      kind === "hook.run" &&
      !isGoalOf(getSession(host.db, sessionId ?? ""), data.command) &&
      !sourcesOf(host.db, id).includes("import"),
  );
  const firings = events.map(({ id }) => explainEvent(host, id));
  return Response.json({
    firings,
    origins: originsOfFirings(host.db, ids, firings),
    replay: run ? replayCommand(host.env, run.id) : null,
    tests: firings.flatMap((firing) => testOf(host, firing)),
  } satisfies RowFirings);
});

function testOf(host: ConsoleHost, firing: Firing): RowFirings["tests"] {
  try {
    return [{ event: firing.event, code: writeTest(host, firing) }];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
