import { findFinding } from "@/db/queries/findings";
import { listNamesakes } from "@/db/queries/namesakes";
import { Refusal } from "@/domain/errors";
import type { Finding } from "@/domain/findings/finding";
import { isMutedBy, listMutes } from "@/domain/findings/mutes";
import { projectName } from "@/domain/sessions/project-name";
import { shellQuote } from "@/domain/text/shell";
import { readSettings } from "@/lib/home/settings";
import { spoolObservation } from "@/lib/home/spool";
import type { Context } from "@/lib/runtime/context";

/** Closes a finding, until it happens again more than a day later. Returns what it did. */
export const dismiss = (context: Context, id: string): Promise<string> =>
  log(context, "dismiss", "Dismissed", findFinding(context.db, id));

/** Undoes a dismissal. */
export async function reopen(context: Context, id: string): Promise<string> {
  const finding = findFinding(context.db, id);
  const mute = listMutes(readSettings(context.home).settings.mute).find((mute) => isMutedBy(finding, mute));
  if (mute) {
    throw new Refusal(
      `Its ${mute.by} is muted. Run \`hookscope findings unmute ${mute.by} ${shellQuote(mute.value)}\` first.`,
    );
  }
  return log(context, "reopen", "Took back the dismissal of", finding);
}

async function log(context: Context, action: string, verb: string, finding: Finding): Promise<string> {
  const { id, kind, title = kind, project } = finding;
  const summary = `${verb} the finding “${title}” in ${projectName(project, listNamesakes(context.db))}.`;
  spoolObservation(context.home, null, { kind: "action", data: { action, summary, findingId: id } });
  await context.refresh();
  return summary;
}
