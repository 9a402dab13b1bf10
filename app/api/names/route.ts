import * as z from "zod";
import { route } from "@/app/api/query";
import { namesFor } from "@/db/queries/names";

export const GET = route(z.object({ ids: z.string() }), ({ db }, { ids }) =>
  Response.json(namesFor(db, [ids])),
);
