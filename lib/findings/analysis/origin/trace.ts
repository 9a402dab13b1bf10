import type { History } from "@/domain/findings/history";
import type { EventOrigin, FileTrace } from "@/domain/findings/origin";
import { isOver, type Session } from "@/domain/sessions/session";
import { oneLine } from "@/domain/text/format";
import { leadsByName } from "./by-name";
import { leadsByState } from "./by-state";
import { leadsByWords } from "./by-words";
import type { Deed } from "./deeds";
import { isStateFile } from "./files";
import { type Inquiry, inquiryInto, type Lead } from "./inquiry";
import type { Saying } from "./sayings";

export interface Traced {
  origin: EventOrigin;
  deed: Deed;
  /** The carrier, as a scan found it. */
  carrierSeen?: FileTrace;
}

const MAX_WORDS_CHARS = 300;

/** The other session that a saying comes from, if any. Of several, one that interferes comes first. */
export function trace(history: History, saying: Saying): Traced | undefined {
  const session = history.session(saying.sessionId);
  if (!session) return undefined;
  const inquiry = inquiryInto(history, saying, session);
  const byFile = [...leadsByName(inquiry), ...leadsByState(inquiry)];
  // A marker shows the way, and words what crossed.
  const markerOf = ({ deed }: Lead) =>
    byFile.find((lead) => lead.deed.sessionId === deed.sessionId && lead.tie !== "flag")?.carrier;
  const byWords = leadsByWords(inquiry).map((lead) => ({ ...lead, carrier: markerOf(lead) ?? lead.carrier }));
  const leads = [...byWords, ...byFile];
  const found = leads.flatMap((lead) => tracedBy(inquiry, lead) ?? []);
  return found.find(({ origin }) => interferes(origin)) ?? found[0];
}

function tracedBy(inquiry: Inquiry, lead: Lead): Traced | undefined {
  const { history, saying, session, traces, rewritten } = inquiry;
  const { deed, tie, words, carrier = null } = lead;
  const owner = history.session(deed.sessionId);
  if (!owner) return undefined;
  const origin = {
    owner: owner.id,
    sourceId: deed.id,
    source: deed.kind,
    tie,
    words: oneLine(words, MAX_WORDS_CHARS),
    carrier,
    carrierIsState: carrier !== null && isStateFile(carrier, session.worktree),
    said: saying.kind,
    standing: standingOf(inquiry, owner),
  };
  const carrierSeen = [...traces, ...rewritten].find(({ path }) => path === carrier);
  return { origin, deed, carrierSeen };
}

const projectOf = ({ repository, worktree, project }: Session) => repository ?? worktree ?? project;

function standingOf({ history, saying, session, live }: Inquiry, owner: Session): EventOrigin["standing"] {
  if (projectOf(owner) !== projectOf(session)) return "other project";
  // It may have been resumed since.
  const [last] = history.rows(["SessionStart", "SessionEnd"], {
    sessionId: owner.id,
    to: saying.at,
    latest: 1,
  });
  const wasGone = isOver(owner.status) && owner.lastEventAt < saying.at && !live.includes(owner.id);
  return wasGone || last?.kind === "SessionEnd" ? "ended" : "running";
}

/**
 * What an ended session wrote into the work is the project's by now, and recalling it is what memory plugins are
 * for. But the state that it left behind has no business holding another session back. A flag, though, may be
 * a switch that was meant to stay on.
 */
export function interferes({ standing, said, carrier, carrierIsState, source, tie }: EventOrigin): boolean {
  if (standing !== "ended") return true;
  return said === "block" && tie !== "flag" && (carrierIsState || (carrier === null && source !== "write"));
}
