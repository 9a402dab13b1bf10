import { route } from "@/app/api/query";
import { idsQuery } from "@/app/api/timeline/ids";
import { labelsOf } from "@/db/queries/timeline";

export const GET = route(idsQuery, ({ db }, { ids }) => Response.json(labelsOf(db, ids)));
