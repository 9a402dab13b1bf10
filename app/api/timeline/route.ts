import * as z from "zod";
import { route } from "@/app/api/query";
import { outlinePageJson } from "@/db/queries/timeline";

const outlineQuery = z.object({ session: z.string(), after: z.coerce.number().int().min(0).default(0) });

export const GET = route(
  outlineQuery,
  ({ db }, { session, after }) =>
    new Response(outlinePageJson(db, session, after), { headers: { "Content-Type": "application/json" } }),
);
