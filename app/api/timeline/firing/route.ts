import * as z from "zod";
import { route } from "@/app/api/query";
import { runsFiredWith, sourcesOf } from "@/db/queries/firing";
import type { Firing } from "@/domain/hooks/firing";
import { replayCommand } from "@/lib/actions/hooks/replay";

export const GET = route(z.object({ id: z.coerce.number().int().positive() }), ({ db, env }, { id }) =>
  Response.json({
    runs: runsFiredWith(db, id),
    replay: sourcesOf(db, id).includes("import") ? null : replayCommand(env, id),
  } satisfies Firing),
);
