import { onlyMatch } from "@/db/queries/match";
import { listSessions } from "@/db/queries/sessions";
import {
  type Leftovers,
  largestFirst,
  type ReapableKind,
  reapableKinds,
  type SizingProgress,
} from "@/domain/cleanup/leftover";
import { unique } from "@/domain/collections";
import { isWithin } from "@/lib/platform/async-files";
import type { Context } from "@/lib/runtime/context";
import type { Candidate, Terms } from "./candidate";
import { judge } from "./judge";
import { kindRules } from "./kinds";
import { type Measure, measure, sizeTogether } from "./measure";
import { surveyUsage } from "./usage";

export interface LeftoverFilter extends Terms {
  project?: string;
  kinds?: readonly ReapableKind[];
  /** Whatever fails this is passed over, and not even measured. */
  only?(candidate: Candidate): boolean;
  onProgress?(progress: SizingProgress): void;
}

/** What sessions have left behind, as of the last refresh. It changes nothing. */
export async function findLeftovers(
  context: Context,
  filter: LeftoverFilter = {},
  sizeOf: (candidate: Candidate) => Promise<Measure | undefined> = ({ path }) => measure(path),
): Promise<Leftovers> {
  const found: Leftovers = { leftovers: [], heldBack: [], kept: [] };
  const candidates = await findCandidates(context, filter);
  // After the listing, so that a session which started meanwhile is seen to be running.
  const usage = await surveyUsage(context);
  const together = sizeTogether();
  for (const candidate of withProgress(candidates, filter)) {
    const size = await sizeOf(candidate);
    if (!size) continue;
    const { leftover, list } = await judge(usage, candidate, size, filter);
    found[list].push(list === "leftovers" ? { ...leftover, bytes: together(size) } : leftover);
  }
  for (const list of Object.values(found)) list.sort(largestFirst);
  return found;
}

export function* withProgress<Item>(items: readonly Item[], { onProgress }: LeftoverFilter): Generator<Item> {
  const total = items.length;
  for (const [done, item] of items.entries()) {
    onProgress?.({ done, total });
    yield item;
  }
  onProgress?.({ done: total, total });
}

export async function findCandidates(context: Context, filter: LeftoverFilter = {}): Promise<Candidate[]> {
  const { project, session, kinds = reapableKinds, only = () => true } = filter;
  const ofKind = async (kind: ReapableKind) =>
    (await kindRules[kind].find(context)).map((find) => ({ ...find, kind }));
  const candidates = (await Promise.all(unique(kinds).map(ofKind)))
    .flat()
    .filter((candidate) => (session === undefined || candidate.sessionId === session) && only(candidate));
  if (project === undefined) return candidates;
  const sessions = new Set(listSessions(context.db, { project }).items.map(({ id }) => id));
  return candidates.filter(({ loop, sessionId }) =>
    loop ? loop.worktree === project || isWithin(project, loop.folder) : sessions.has(sessionId ?? ""),
  );
}

/** The whole id of a session, also of one that is known only by what it left. */
export async function pickSession(context: Context, id: string): Promise<string> {
  const recorded = listSessions(context.db).items.map((session) => session.id);
  const named = (await findCandidates(context)).flatMap(({ sessionId }) => sessionId ?? []);
  const known = unique([...recorded, ...named]).map((whole) => ({ id: whole }));
  return onlyMatch(known, id, { noun: "session", list: "sessions" }).id;
}
