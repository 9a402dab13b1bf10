import { eventFilter, eventQuery, listQuery, route } from "@/app/api/query";
import { listEvents } from "@/db/queries/events";

export const GET = route(listQuery.extend(eventQuery.shape), ({ db }, { cursor, limit, ...query }) =>
  Response.json(listEvents(db, { ...eventFilter(db, query), cursor, limit })),
);
