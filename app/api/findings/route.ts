import * as z from "zod";
import { listQuery, route } from "@/app/api/query";
import { listFindings } from "@/db/queries/findings";
import { findingStatuses } from "@/domain/findings/finding";

export const GET = route(listQuery.extend({ status: z.enum(findingStatuses).optional() }), ({ db }, query) =>
  Response.json(listFindings(db, query)),
);
