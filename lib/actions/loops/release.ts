import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { historyOf } from "@/db/queries/history";
import { findSession } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import { isImported, isOver, type Session } from "@/domain/sessions/session";
import { shortId } from "@/domain/text/format";
import { requireHooks } from "@/lib/actions/install/install";
import { isSafeId } from "@/lib/claude/paths";
import { whyOutOfReach } from "@/lib/findings/analysis/loops/isolation";
import { releaseFile } from "@/lib/home/releases";
import { spoolObservation } from "@/lib/home/spool";
import type { Context } from "@/lib/runtime/context";
import { placesOfSession } from "@/lib/runtime/session-places";

/** Lets a session stop at its next Stop, once, whichever hook is holding it. Returns what it did. */
export async function release(context: Context, id: string): Promise<string> {
  await context.refresh();
  const session = findSession(context.db, id);
  if (isImported(session.worktree)) {
    throw new Refusal(
      `Session ${shortId(session.id)} was imported. Release it on the machine where it runs.`,
    );
  }
  if (!isSafeId(session.id)) throw new Refusal(`"${session.id}" is not an id that Claude Code gives out.`);
  const places = placesOfSession(context, session.id);
  requireHooks(places, session.project, "release a session");

  const file = releaseFile(places.claude.scripts, session.id);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "");

  const summary = forecast(context, session);
  spoolObservation(context.home, session.id, { kind: "action", data: { action: "release", summary } });
  await context.refresh();
  return summary;
}

function forecast({ db }: Context, { id, status, worktree }: Session): string {
  const stopsAt = (when: string) =>
    `Session ${shortId(id)} will stop at ${when}, whichever hook is holding it.`;
  if (isOver(status)) return stopsAt("its first Stop if it is resumed");
  const doubt = whyOutOfReach(historyOf(db, worktree ?? "", new Date()), id);
  return doubt ? `The release is waiting, but may not be seen: ${doubt}.` : stopsAt("its next Stop");
}
