import * as z from "zod";
import type { Db } from "@/db/open";
import type { EventFilter } from "@/db/queries/events";
import { findSessionId } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import { type ConsoleHost, consoleHost } from "@/lib/runtime/console-host";

export const listQuery = z.object({
  project: z.string().optional(),
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(200),
});

export const eventQuery = z.object({
  project: z.string().optional(),
  session: z.string().optional(),
  kind: z.string().optional(),
});

export const eventFilter = (db: Db, { project, session, kind }: z.infer<typeof eventQuery>): EventFilter => ({
  project,
  sessionId: session === undefined ? undefined : findSessionId(db, session),
  kinds: kind === undefined ? undefined : [kind],
});

/** A GET handler that is given its query already checked. A query that makes no sense is a 400. */
export function route<Query>(
  schema: z.ZodType<Query>,
  answer: (host: ConsoleHost, query: Query, request: Request) => Response,
) {
  return (request: Request): Response => {
    const refuse = (error: string) => Response.json({ error }, { status: 400 });
    const query = schema.safeParse(Object.fromEntries(new URL(request.url).searchParams));
    if (!query.success) {
      return refuse(
        query.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "),
      );
    }
    try {
      return answer(consoleHost(), query.data, request);
    } catch (error) {
      if (error instanceof Refusal) return refuse(error.message);
      throw error;
    }
  };
}
