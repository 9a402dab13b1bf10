import { realpath } from "node:fs/promises";
import { getTombstone } from "@/db/queries/retention";
import { getSession } from "@/db/queries/sessions";
import type { Leftover, Leftovers } from "@/domain/cleanup/leftover";
import { isImported, type SessionStatus } from "@/domain/sessions/session";
import { formatDuration, shortId } from "@/domain/text/format";
import { statusOf } from "@/lib/claude/sessions/liveness";
import { isOurFolder, isWithin } from "@/lib/platform/async-files";
import type { Candidate, Terms } from "./candidate";
import { kindRules } from "./kinds";
import type { Measure } from "./measure";
import type { Usage } from "./usage";

export interface Decision {
  leftover: Leftover;
  /** The list that it belongs in. */
  list: keyof Leftovers;
}

export const statusPhrases: Record<SessionStatus, string> = {
  live: "its session is live",
  unknown: "its session may still be running",
  ended: "its session ended",
  dead: "its session died",
};

/** The one place that decides whether something may be reaped. */
export async function judge(
  usage: Usage,
  candidate: Candidate,
  { bytes, changedAt, hazard }: Measure,
  terms: Terms,
): Promise<Decision> {
  const { path, kind, sessionId, loop } = candidate;
  const { objection, loss } = kindRules[kind];
  const session = sessionId === null ? undefined : getSession(usage.db, sessionId);
  const project = candidate.project ?? session?.project ?? null;
  // Of a session that was never recorded, the files are all that we know.
  const tombstone = sessionId === null || session ? undefined : getTombstone(usage.db, sessionId);
  const lastEventAt =
    session?.lastEventAt ?? (tombstone && tombstone.until > changedAt ? tombstone.until : changedAt);
  const decision = (list: Decision["list"], reason: string, more?: Partial<Leftover>) => ({
    leftover: {
      path,
      kind,
      bytes,
      sessionId,
      project,
      reason,
      lastEventAt,
      changedAt,
      loopId: loop?.id,
      ...more,
    },
    list,
  });

  if (session && isImported(session.worktree)) {
    return decision("kept", "it is named after an imported session", { sessionId: null, project: null });
  }
  const seen = sessionId && (session?.status ?? statusOf({ id: sessionId, lastEventAt }, usage.survey));
  // No process is recorded for a forgotten session, which may well run on.
  const status = tombstone?.forgotten && seen !== "live" ? "unknown" : seen;
  if (status === "live") return decision("kept", statusPhrases.live);

  // The client and the system report real paths, and macOS's /tmp is a link.
  const real = await realpath(path).catch(() => path);
  const obstacle =
    hazard ??
    (await misplacement(usage, candidate, real)) ??
    objection?.(usage, { ...candidate, session, changedAt }) ??
    userOf(usage, real);
  if (obstacle) return decision("kept", obstacle);

  const missed = loss?.(usage, { ...candidate, project: project ?? undefined }, terms);
  const warning = missed && `A resume would miss ${missed}`;
  if (status === "unknown" && terms.session !== sessionId) {
    return decision("kept", statusPhrases.unknown, { warning, goesByName: true });
  }
  if (terms.olderThanMs && Date.now() - lastEventAt.getTime() < terms.olderThanMs) {
    return decision("kept", `its session was active within the last ${formatDuration(terms.olderThanMs)}`);
  }
  if (status === "unknown") return decision("leftovers", "its session was picked by name", { warning });
  const reason = status ? statusPhrases[status] : "no session runs in its project";
  return decision(warning && !terms.picked ? "heldBack" : "leftovers", reason, { warning });
}

function userOf({ inUse }: Usage, real: string): string | undefined {
  const user = inUse.get(real);
  return user && `process ${user.pid} (${user.command}) is using it`;
}

/** Transcripts, hookscope's data and projects are no leftovers, wherever the variables that place them point. */
async function misplacement(
  { claude, home, running }: Usage,
  { path, parents = [] }: Candidate,
  real: string,
) {
  for (const parent of parents) {
    if (!(await isOurFolder(parent))) return `${parent} is no longer a folder of yours`;
  }
  if (isWithin(claude.transcripts, path) || isWithin(path, claude.transcripts)) return "it holds transcripts";
  if (isWithin(path, home.root)) return "it holds hookscope's data";
  const tenant = running.find(({ project }) => project && isWithin(real, project));
  return tenant && `session ${shortId(tenant.id)} works in it`;
}
