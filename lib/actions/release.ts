import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { findSession } from "@/db/queries/sessions";
import { isSafeId } from "@/lib/claude/paths";
import { isImported, isOver } from "@/lib/events/session";
import { releaseFile } from "@/lib/home/releases";
import { spoolFact } from "@/lib/home/spool";
import { shortId } from "@/lib/text/format";
import { Refusal } from "@/lib/text/refusal";
import type { Context } from "./context";
import { requireHooks } from "./install";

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
  requireHooks(context, session.project, "release a session");

  const file = releaseFile(context.claude.scripts, session.id);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "");

  const when = isOver(session.status) ? "its first Stop if it is resumed" : "its next Stop";
  const summary = `Session ${shortId(session.id)} will stop at ${when}, whichever hook is holding it.`;
  spoolFact(context.home, session.id, { kind: "action", data: { action: "release", summary } });
  await context.refresh();
  return summary;
}
