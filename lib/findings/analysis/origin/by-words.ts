import { groupBy, memoized } from "@/domain/collections";
import { fileEditingTools } from "@/domain/events/payload";
import type { FileTrace } from "@/domain/findings/origin";
import { commandOfHook } from "@/domain/hooks/hook";
import type { Deed } from "./deeds";
import { isCode, isLog, isStateFile } from "./files";
import { callAnswered, type Inquiry, type Lead } from "./inquiry";
import { excerptsOf, passageFrom, sharedWith } from "./passage";
import { refrainsOf, sayingKinds, sayingOf, textsIn } from "./sayings";
import { type Term, termsOf, weightOf } from "./terms";
import { deedsBehind, RECORDER_MS } from "./writer";

/** A deed, and the terms of the saying that are its own. */
interface Claim {
  deed: Deed;
  terms: Term[];
}

const SAYINGS_READ = 30;
const RESULTS_READ = 10;
/** Of one session's deeds that have the words, so many of the first and of the last are looked into. */
const CLAIMS_READ = 3;
/** A file's time and its event's can differ by this much, as can a hook's write and its answer. */
const LAG_MS = 2000;
/** Of a file on disk only the shared words are known, and not how much of it they are. */
const ENOUGH_ON_DISK = 3;

const results = ["PostToolUse", "PostToolUseFailure"] as const;

/**
 * The sessions whose words a hook has passed on. Words are a session's only if it had not been told them or read
 * them, no hook had said them to anybody, and no older file holds them.
 */
export function leadsByWords(inquiry: Inquiry): Lead[] {
  const { wording, session, isKin } = inquiry;
  const onDisk = deedsBehind(inquiry, ({ holds }) => holds.join("\n")).filter(
    ({ text }) => weightOf(termsOf(text)) >= ENOUGH_ON_DISK,
  );
  const passageOf = (deed: Deed, known: Iterable<Term>) => passageFrom(wording, deed, new Set(known));
  const alike = [...inquiry.deeds, ...onDisk].filter((deed) => passageOf(deed, []).length > 0);
  if (alike.every(({ sessionId }) => isKin(sessionId))) return [];

  const heard = hearing(inquiry);
  const claims = [...groupBy(alike, ({ sessionId }) => sessionId).values()]
    .flatMap((deeds) => deeds.filter((_, nth) => nth < CLAIMS_READ || nth >= deeds.length - CLAIMS_READ))
    .map((deed) => ({ deed, terms: passageOf(deed, heard(deed)) }))
    .filter(({ terms }) => terms.length > 0);
  const claimants = [
    ...groupBy(claims, ({ deed }) => [deed.sessionId, onDisk.includes(deed)].join()).values(),
  ];

  // A file's time says the least. Then words go to whoever accounts for most, is nearest, and spoke last.
  const ranksOf = (own: [Claim, ...Claim[]]) => [
    Number(!onDisk.includes(own[0].deed)),
    weightOf(own.flatMap(({ terms }) => terms)),
    Math.max(...own.map(({ terms }) => weightOf(terms))),
    Number(isKin(own[0].deed.sessionId)),
    Number(inquiry.history.session(own[0].deed.sessionId)?.repository === session.repository),
  ];
  claimants.sort(
    (a, b) =>
      ranksOf(b)
        .map((rank, nth) => rank - (ranksOf(a)[nth] ?? 0))
        .find(Boolean) ?? 0,
  );

  const taken = fixedTerms(inquiry);
  return claimants.flatMap((own) => {
    const left = own
      .map((claim) => {
        const known = [...taken, ...heard(claim.deed), ...olderTerms(inquiry, claim, claims)];
        return { deed: claim.deed, terms: passageOf(claim.deed, known) };
      })
      .filter(({ terms }) => terms.length > 0)
      .sort((a, b) => weightOf(b.terms) - weightOf(a.terms) || +a.deed.at - +b.deed.at);
    taken.push(...own.flatMap(({ terms }) => terms));
    return left[0] && !isKin(left[0].deed.sessionId) ? leadOf(inquiry, left[0], left) : [];
  });
}

/** Returns a function from a deed to the terms that its session had from elsewhere by then. */
function hearing({ history, wording, probes }: Inquiry): (deed: Deed) => Term[] {
  const termsIn = memoized((text: string) => sharedWith(wording, text));
  return memoized(({ sessionId, at, kind, replaced = "" }: Deed) => {
    const to = new Date(+at + (kind === "hook" ? LAG_MS : -1));
    const told = refrainsOf(history)(sessionId)
      .filter(({ times }) => times[0].at <= to)
      .filter((_, nth, { length }) => nth < SAYINGS_READ || nth >= length - SAYINGS_READ)
      .map((refrain) => refrain.first()?.text ?? "");
    const read = [
      ...history.search(probes, { kinds: results, sessionId, to }).slice(-RESULTS_READ),
      ...history.rows(results, { sessionId, to, latest: RESULTS_READ }),
    ]
      .filter(({ tool }) => !fileEditingTools.some((editor) => editor === tool))
      .map(({ kind, id }) => history.event(kind, id)?.data)
      .map((data) => textsIn([data?.tool_response, data?.error]));
    return [replaced, ...told, ...read].flatMap(termsIn);
  });
}

/** What is in the hook's own command, or in the call that it answers. */
function fixedTerms(inquiry: Inquiry): Term[] {
  const { saying, author, wording } = inquiry;
  const texts = [saying.run.command ?? "", ...author.definitions.map(commandOfHook), callAnswered(inquiry)];
  return texts.flatMap((text) => sharedWith(wording, text));
}

/** What hooks were saying, or a file of the work held, before any session first had these words. */
function olderTerms(inquiry: Inquiry, claim: Claim, all: readonly Claim[]): Term[] {
  const { history, wording, probes, traces, session } = inquiry;
  const rivals = all.filter(({ terms }) => terms.some((term) => claim.terms.includes(term)));
  const first = Math.min(...rivals.map(({ deed }) => +deed.at));
  const said = history
    .search(probes, { kinds: sayingKinds, to: new Date(first - 1) })
    .slice(0, RESULTS_READ)
    .flatMap(({ id }) => history.event("stop.block", id) ?? history.event("hook.run", id) ?? [])
    .map((event) => sayingOf(event)?.text ?? "");
  // A hook at the deed's event may have written a file before our recorder ran: but no script, and not before the start.
  const { at, sessionId } = claim.deed;
  const earliest = Math.max(+at - RECORDER_MS, Number(history.session(sessionId)?.startedAt ?? 0));
  const isOlder = ({ path, writtenAt }: FileTrace) => writtenAt < (isCode(path) ? +at : earliest);
  const held = traces
    .filter(({ path }) => !isStateFile(path, session.worktree) && path !== claim.deed.file)
    .flatMap((trace) => (isOlder(trace) ? trace.holds : []));
  return [...said, ...held].flatMap((text) => sharedWith(wording, text));
}

function leadOf(
  { wording, traces, rewritten }: Inquiry,
  { deed, terms }: Claim,
  claims: readonly Claim[],
): Lead {
  const holders = [...traces, ...rewritten].filter(
    ({ writtenAt, holds }) =>
      writtenAt > +deed.at - LAG_MS &&
      sharedWith(wording, holds.join("\n")).some((term) => terms.includes(term)),
  );
  const files = [deed.file, ...claims.map(({ deed }) => deed.file), ...holders.map(({ path }) => path)];
  const carrier = files.find((path) => path && !isLog(path));
  return { deed, carrier, tie: "words", words: excerptsOf(wording, terms)[0] ?? "" };
}
