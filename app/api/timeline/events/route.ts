import { route } from "@/app/api/query";
import { idsQuery } from "@/app/api/timeline/ids";
import { getEvent } from "@/db/queries/events";

export const GET = route(idsQuery, ({ db }, { ids }) =>
  Response.json(ids.flatMap((id) => getEvent(db, id) ?? [])),
);
