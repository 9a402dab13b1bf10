import { getSession, listSessions } from "@/db/queries/sessions";
import { type Survey, statusOf } from "@/lib/claude/liveness";
import type { Leftover, Leftovers } from "@/lib/events/leftover";
import { isOver, type SessionStatus } from "@/lib/events/session";
import { surveyWith } from "@/lib/ingest/sources/processes";
import { formatDuration } from "@/lib/text/format";
import type { Context } from "./context";
import { type Candidate, leftoverKinds } from "./leftovers-kinds";
import { type Measure, measure } from "./leftovers-measure";

export interface LeftoverFilter {
  /** Keeps what belongs to a session whose last event is more recent than this. */
  olderThanMs?: number;
  project?: string;
  /** Whatever fails this is passed over, and not even measured. */
  only?(candidate: Candidate): boolean;
}

/** What sessions have left behind, as of the last refresh. It changes nothing. */
export async function findLeftovers(context: Context, filter: LeftoverFilter = {}): Promise<Leftovers> {
  const found: Leftovers = { leftovers: [], kept: [] };
  const survey = surveyWith(context.db, context.claude);
  for (const candidate of await findCandidates(context, filter)) {
    const size = await measure(candidate.path);
    if (!size) continue;
    const { leftover, mayGo } = await judge(context, survey, candidate, size, filter);
    found[mayGo ? "leftovers" : "kept"].push(leftover);
  }
  for (const list of [found.leftovers, found.kept]) {
    list.sort((a, b) => b.bytes - a.bytes || a.path.localeCompare(b.path));
  }
  return found;
}

export async function findCandidates(
  context: Context,
  { project, only = () => true }: LeftoverFilter,
): Promise<Candidate[]> {
  const candidates = (await Promise.all(Object.values(leftoverKinds).map(({ find }) => find(context))))
    .flat()
    .filter(only);
  if (project === undefined) return candidates;
  const sessions = new Set(listSessions(context.db, { project }).items.map(({ id }) => id));
  return candidates.filter(({ loop, sessionId }) =>
    loop ? loop.worktree === project || isWithin(project, loop.folder) : sessions.has(sessionId ?? ""),
  );
}

export const isWithin = (folder: string, path: string) => path === folder || path.startsWith(`${folder}/`);

const statusPhrases: Record<SessionStatus, string> = {
  live: "its session is live",
  unknown: "its session may still be running",
  ended: "its session ended",
  dead: "its session died",
};

/** The one place that decides whether something may be reaped. */
export async function judge(
  context: Context,
  survey: Survey,
  candidate: Candidate,
  { bytes, changedAt, hazard }: Measure,
  { olderThanMs }: LeftoverFilter,
): Promise<{ leftover: Leftover; mayGo: boolean }> {
  const { path, kind, sessionId, loop } = candidate;
  const objection =
    hazard ?? overlap(context, path) ?? (await leftoverKinds[kind].objection(context, candidate));
  const session = sessionId === null ? undefined : getSession(context.db, sessionId);
  const project = candidate.project ?? session?.project ?? null;
  // Of a session that was never recorded, the files are all that we know.
  const lastEventAt = session?.lastEventAt ?? changedAt;
  const verdict = (mayGo: boolean, reason: string) => ({
    leftover: { path, kind, bytes, sessionId, project, reason, lastEventAt, loopId: loop?.id },
    mayGo,
  });

  const status = sessionId && (session?.status ?? statusOf({ id: sessionId, lastEventAt }, survey));
  if (status && !isOver(status)) return verdict(false, statusPhrases[status]);
  if (objection) return verdict(false, objection);

  if (olderThanMs && Date.now() - lastEventAt.getTime() < olderThanMs) {
    return verdict(false, `its session was active within the last ${formatDuration(olderThanMs)}`);
  }
  return verdict(true, status ? statusPhrases[status] : "no session runs in its project");
}

/** Transcripts and hookscope's own data are no leftovers, wherever the variables that place them point. */
function overlap({ claude, home }: Context, path: string): string | undefined {
  if (isWithin(claude.transcripts, path) || isWithin(path, claude.transcripts)) return "it holds transcripts";
  return isWithin(path, home.root) ? "it holds hookscope's data" : undefined;
}
