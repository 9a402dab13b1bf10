import { Readable } from "node:stream";
import * as z from "zod";
import { route } from "@/app/api/query";
import { exportIncident } from "@/lib/actions/sharing/export";

export const GET = route(z.object({ session: z.string() }), ({ db }, _, request) => {
  const { fileName, lines } = exportIncident(db, new URL(request.url).searchParams.getAll("session"));
  const body = Readable.toWeb(Readable.from(lines, { objectMode: false })) as ReadableStream;
  return new Response(body, {
    headers: {
      "Content-Type": "application/jsonl; charset=utf-8",
      "Content-Disposition": `attachment; filename="${fileName}"`,
    },
  });
});
