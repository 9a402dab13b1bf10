import * as z from "zod";
import { route } from "@/app/api/query";
import { describeScope } from "@/domain/events/incident";
import { exportIncident } from "@/lib/actions/sharing/export";

/** What a download cannot say: a sentence on the sessions that came along, or null. */
export const GET = route(z.object({ sessions: z.string() }), ({ db }, { sessions }) =>
  Response.json(describeScope(exportIncident(db, sessions.split("\n")))),
);
