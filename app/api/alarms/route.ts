import * as z from "zod";
import { route } from "@/app/api/query";
import { openAlarms } from "@/db/queries/inbox";
import { alarmingKinds } from "@/lib/findings/catalog";

/** What a tab in the background asks for, having given up its stream. */
export const GET = route(z.object({}), ({ db }) => Response.json(openAlarms(db, alarmingKinds)));
