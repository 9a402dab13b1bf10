import * as z from "zod";
import { route } from "@/app/api/query";

/** A page is not drawn again while its action runs, so it asks here how far that has come. */
export const GET = route(z.object({}), ({ leftoverList }) => Response.json(leftoverList.work()));
