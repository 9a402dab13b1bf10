import * as z from "zod";
import { route } from "@/app/api/query";
import { search } from "@/db/queries/search";

const searchQuery = z.object({
  q: z.string().default(""),
  limit: z.coerce.number().int().min(1).max(200).default(40),
});

export const GET = route(searchQuery, ({ db }, { q, limit }) => Response.json(search(db, q, limit)));
