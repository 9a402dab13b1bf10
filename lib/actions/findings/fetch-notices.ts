import { named, nameFinding } from "@/db/queries/names";
import { getSession } from "@/db/queries/sessions";
import type { Finding } from "@/domain/findings/finding";
import { commandOfFix } from "@/domain/findings/fix-command";
import type { Notice } from "@/domain/findings/notice";
import { oneLine, shortId } from "@/domain/text/format";
import { untoldFindings } from "@/lib/ingest/notices";
import type { openContext } from "@/lib/runtime/open";

/** Catches up, and words what a session has yet to be told. */
export async function fetchNotices(
  { db, home, ingest, update }: ReturnType<typeof openContext>,
  sessionId: string,
): Promise<Notice[]> {
  const session = () => getSession(db, sessionId);
  const untold = db.$client.transaction(() => {
    const found = session();
    return found ? untoldFindings(db, home, found) : [];
  });

  await update("running", { changed: [session()?.transcript ?? []].flat() });
  if (untold().length === 0) return [];
  // A script may have been mended a moment ago, and only its file tells why it could not start.
  await ingest.scanScripts();
  await ingest.updateFindings();
  const ownName = named(db, shortId(sessionId));
  return untold().map(({ finding, news }) => ({
    findingId: finding.id,
    text: [`hookscope: ${named(db, news)}`, ...stepsFor(nameFinding(db, finding), ownName)]
      .map((line) => oneLine(line, 600))
      .join("\n"),
  }));
}

/** The first fix that is a command, else the first. */
function stepsFor({ id, fixes }: Finding, ownName: string): string[] {
  const here = (text: string) =>
    text.replaceAll(`session ${ownName}`, ownName).replaceAll(ownName, "this session");
  const fix = fixes.find((one) => commandOfFix(one, id)) ?? fixes[0];
  const mend = fix ? [`${here(fix.label)}: ${commandOfFix(fix, id) ?? here(fix.detail)}`] : [];
  return [...mend, "Details: hookscope findings"];
}
