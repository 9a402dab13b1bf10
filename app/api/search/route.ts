import * as z from "zod";
import { searchAndName } from "@/app/_lib/search";
import { route } from "@/app/api/query";

const GROUPS = 6;

const searchQuery = z.object({
  q: z.string().default(""),
  limit: z.coerce.number().int().min(1).max(200).default(40),
});

export const GET = route(searchQuery, (host, { q, limit }) =>
  Response.json(searchAndName(host, q, { events: { limit }, groups: { limit: GROUPS } })),
);
