import { activeLoops } from "@/db/queries/loops";
import { named } from "@/db/queries/names";
import { getTombstone } from "@/db/queries/retention";
import { findSessionId } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import { shortId } from "@/domain/text/format";
import type { Context } from "@/lib/runtime/context";

/** Removes a session for good, by means of the ingest's `erase`. Returns what it did. */
export async function forget(
  context: Context,
  id: string,
  erase: (sessionId: string) => Promise<void>,
): Promise<string> {
  const { db } = context;
  await context.refresh();
  // A session that was pruned, or forgotten halfway, is known by its whole id alone.
  const sessionId = getTombstone(db, id)?.id ?? findSessionId(db, id);
  const loop = activeLoops(db).find(({ owner }) => owner === sessionId);
  if (loop) {
    throw new Refusal(
      `Session ${shortId(sessionId)} owns a loop whose state file is still there. Run \`hookscope loop cancel ${shortId(loop.id)}\` first.`,
    );
  }
  const name = named(db, shortId(sessionId));
  await erase(sessionId);
  return `Forgot session ${name}, and will record no more of it. Claude Code's own transcript stays, as do its leftovers and any backup or export.`;
}
