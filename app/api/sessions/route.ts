import { listQuery, route } from "@/app/api/query";
import { listSessions } from "@/db/queries/sessions";

export const GET = route(listQuery, ({ db }, query) => Response.json(listSessions(db, query)));
