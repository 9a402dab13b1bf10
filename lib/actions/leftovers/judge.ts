import { realpath } from "node:fs/promises";
import { getTombstone } from "@/db/queries/retention";
import { getSession } from "@/db/queries/sessions";
import { statusOf } from "@/lib/claude/liveness";
import type { Leftover } from "@/lib/events/leftover";
import { isImported, type SessionStatus } from "@/lib/events/session";
import { isOurFolder, isWithin } from "@/lib/home/trash-files";
import { formatDuration, shortId } from "@/lib/text/format";
import { type Candidate, kindRules } from "./kinds";
import type { Measure } from "./measure";
import type { Sight } from "./sight";

export interface Terms {
  /** Keeps what belongs to a session whose last event is more recent than this. */
  olderThanMs?: number;
  /** The whole id of the one session that was picked. Its state may then be `unknown`. */
  session?: string;
}

export const statusPhrases: Record<SessionStatus, string> = {
  live: "its session is live",
  unknown: "its session may still be running",
  ended: "its session ended",
  dead: "its session died",
};

/** The one place that decides whether something may be reaped. */
export async function judge(
  sight: Sight,
  candidate: Candidate,
  { bytes, changedAt, hazard }: Measure,
  terms: Terms,
): Promise<{ leftover: Leftover; mayGo: boolean }> {
  const { path, kind, sessionId, loop } = candidate;
  const { objection, loss } = kindRules[kind];
  const session = sessionId === null ? undefined : getSession(sight.db, sessionId);
  const project = candidate.project ?? session?.project ?? null;
  // Of a session that was never recorded, the files are all that we know.
  const tombstone = sessionId === null || session ? undefined : getTombstone(sight.db, sessionId);
  const lastEventAt =
    session?.lastEventAt ?? (tombstone && tombstone.until > changedAt ? tombstone.until : changedAt);
  const verdict = (mayGo: boolean, reason: string, more?: Partial<Leftover>) => ({
    leftover: { path, kind, bytes, sessionId, project, reason, lastEventAt, loopId: loop?.id, ...more },
    mayGo,
  });

  if (session && isImported(session.worktree)) {
    return verdict(false, "it is named after an imported session", { sessionId: null, project: null });
  }
  const seen = sessionId && (session?.status ?? statusOf({ id: sessionId, lastEventAt }, sight.survey));
  // No process is recorded for a forgotten session, which may well run on.
  const status = tombstone?.forgotten && seen !== "live" ? "unknown" : seen;
  if (status === "live") return verdict(false, statusPhrases.live);

  const obstacle =
    hazard ??
    (await misplacement(sight, candidate)) ??
    objection?.(sight, { ...candidate, session, changedAt });
  if (obstacle) return verdict(false, obstacle);

  const missed = loss?.(path);
  const warning = missed && `A resume would miss ${missed}`;
  if (status === "unknown" && terms.session !== sessionId) {
    return verdict(false, statusPhrases.unknown, { warning, goesByName: true });
  }
  if (terms.olderThanMs && Date.now() - lastEventAt.getTime() < terms.olderThanMs) {
    return verdict(false, `its session was active within the last ${formatDuration(terms.olderThanMs)}`);
  }
  if (status === "unknown") return verdict(true, "its session was picked by name", { warning });
  return verdict(true, status ? statusPhrases[status] : "no session runs in its project", { warning });
}

/** Transcripts, hookscope's data and projects are no leftovers, wherever the variables that place them point. */
async function misplacement({ claude, home, running }: Sight, { path, parents = [] }: Candidate) {
  for (const parent of parents) {
    if (!(await isOurFolder(parent))) return `${parent} is no longer a folder of yours`;
  }
  if (isWithin(claude.transcripts, path) || isWithin(path, claude.transcripts)) return "it holds transcripts";
  if (isWithin(path, home.root)) return "it holds hookscope's data";
  // The client records real paths, and macOS's /tmp is a link.
  const real = await realpath(path).catch(() => path);
  const tenant = running.find(({ project }) => project && isWithin(real, project));
  return tenant && `session ${shortId(tenant.id)} works in it`;
}
