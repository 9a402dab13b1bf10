import { basename, dirname } from "node:path";
import { fileEditingTools } from "@/domain/events/payload";
import type { FileTrace } from "@/domain/findings/origin";
import { fileChangingTools, filesChangedBy } from "@/lib/findings/analysis/files/changed";
import { isOfPlugin } from "./by-name";
import { type Deed, deedsFound, peersAt } from "./deeds";
import { hasValue, isLog, isScratch, isStateFile, isSwitch, mayBeFlag, valuesIn } from "./files";
import { callAnswered, filesSeenAt, type Inquiry, type Lead } from "./inquiry";
import { wordsIn } from "./passage";
import { isRefusal, refrainsOf } from "./sayings";
import { termsOf } from "./terms";
import { deedsBehind, HOOK_MS, hadFired, isAllOf, isNew, RECORDER_MS } from "./writer";

const CALLS_READ = 100;

/**
 * The sessions that set the state which the hook's own code names. That it reads the file is evidence, so less will
 * do than for words alone: one short value that it repeats or, of a flag, none at all.
 */
export function leadsByState(inquiry: Inquiry): Lead[] {
  const { traces, session, deeds, isKin } = inquiry;
  const states = traces.filter(
    ({ path, isRead }) => isRead && isStateFile(path, session.worktree) && !isLog(path),
  );
  const unseen = states.length > 0 ? deedsBehind(inquiry, () => "") : [];
  return states.flatMap((trace) => {
    const writer = [...deeds.filter(isJustThen(trace)), ...unseen].find(({ file }) => file === trace.path);
    if (writer && isKin(writer.sessionId)) return [];
    const suspects = writer
      ? [writer, ...deeds.filter(({ id }) => id === writer.id)]
      : strangers(inquiry, trace);
    const lead = byValue(inquiry, trace, suspects) ?? byFlag(inquiry, trace, suspects, writer);
    return lead && !isKin(lead.deed.sessionId) ? { ...lead, carrier: trace.path } : [];
  });
}

const isJustThen =
  ({ writtenAt }: FileTrace) =>
  ({ at }: Deed) =>
    Math.abs(+at - writtenAt) < HOOK_MS;

/** With no writer at hand, whoever spoke of the file or its values as it was written, in any project. */
function strangers(inquiry: Inquiry, trace: FileTrace): Deed[] {
  const { history, saying } = inquiry;
  if (hadFired(inquiry, trace.writtenAt + RECORDER_MS)) return [];
  const probes = [...trace.values, ...subjectOf(trace.path)].map(wordsIn);
  const to = new Date(Math.min(trace.writtenAt + RECORDER_MS, +saying.at));
  return deedsFound(history, to, probes).filter(isJustThen(trace));
}

/** The value went from a deed into the file, and from there into the saying. */
function byValue(inquiry: Inquiry, { values }: FileTrace, suspects: readonly Deed[]): Lead | undefined {
  for (const words of values.toSorted((a, b) => b.length - a.length)) {
    const deed = suspects.find(({ text }) => hasValue(text, words));
    if (deed && !hasValue(commonGround(inquiry, deed), words)) return { deed, words, tie: "words" };
  }
  return undefined;
}

/** What the session has as well as the one of the deed: its own words, and the place where they work. */
function commonGround(inquiry: Inquiry, { sessionId }: Deed): string {
  const { history, session } = inquiry;
  const other = history.session(sessionId);
  const branches = [session.branch, other?.worktree === session.worktree ? other.branch : null];
  const own = ownDeeds(inquiry).map(({ text }) => text);
  return [callAnswered(inquiry), session.worktree, ...branches, ...own].join("\n");
}

/** Its replies are left out, since they repeat what hooks have told it. */
const ownDeeds = ({ deeds, isKin }: Inquiry) =>
  deeds.filter(({ sessionId, kind }) => isKin(sessionId) && kind !== "reply");

/** Hooks keep all sorts of notes as they go. Only one that was set on purpose, or taken, or earned, is a flag. */
function byFlag(
  inquiry: Inquiry,
  trace: FileTrace,
  suspects: readonly Deed[],
  writer?: Deed,
): Lead | undefined {
  const { saying } = inquiry;
  if (trace.isAside || !mayBeFlag(trace, isRefusal(saying)) || isOwnToo(inquiry, trace)) return undefined;
  const deed =
    writer && isRefusal(saying) && (isLock(inquiry, trace) || isForEdits(inquiry, writer))
      ? writer
      : suspects.find((deed) => setsOnPurpose(inquiry, trace, deed));
  return deed && !isSaidWithout(inquiry, trace) ? { deed, words: saying.text, tie: "flag" } : undefined;
}

/** The session had set it itself before another did so again. */
function isOwnToo(inquiry: Inquiry, trace: FileTrace): boolean {
  const { bornAt, writtenAt } = trace;
  return ownDeeds(inquiry).some(
    (deed) =>
      +deed.at < writtenAt &&
      +deed.at > (bornAt ?? writtenAt) - HOOK_MS &&
      setsOnPurpose(inquiry, trace, deed),
  );
}

/** Of `.tdd/phase.json`, `tdd` and `phase`. */
function subjectOf(path: string): string[] {
  const folder = basename(dirname(path));
  const name = `${folder.startsWith(".") ? folder : ""} ${basename(path).replace(/(?<=.)\.\w+$/, "")}`;
  return wordsOfName(name).filter((word) => !/^(?:claude|local|state|last|active|mode|.{1,2})$/.test(word));
}

const wordsOfName = (name: string) => wordsIn(name.replace(/[._-]/g, " "));

/** By writing it, by a command of the hook's plugin, or by a command or a prompt that calls it by name. */
function setsOnPurpose(inquiry: Inquiry, trace: FileTrace, deed: Deed): boolean {
  const { kind, file, target = "", command = "", text } = deed;
  if (kind === "write" && basename(file ?? target) === basename(trace.path)) return isSetting(trace, deed);
  const words = wordsOfName(`${basename(command)} ${text}`);
  const isCalled = subjectOf(trace.path).some((word) => words.includes(word));
  return kind !== "reply" && (isCalled || isOfPlugin(inquiry, deed));
}

/** To add a line to a hook's list, or to save its options again, is to configure it. */
function isSetting(trace: FileTrace, deed: Deed): boolean {
  if (!deed.replaced && isNew(trace)) return true;
  const isOneEntry = valuesIn(deed.text).length <= 2;
  return isAllOf(trace, deed.text) && (isOneEntry || isScratch(trace.path) || isSwitch(trace.path));
}

/** A lock that names its holder, or whose subject the refusal speaks of. */
function isLock({ wording }: Inquiry, { path, sessionIds }: FileTrace): boolean {
  if (!/(?<![a-z])lock(?:file)?(?![a-z])/i.test(basename(path))) return false;
  const subject = termsOf(`lock ${subjectOf(path).join(" ")}`).filter(({ weight }) => weight === 1);
  return sessionIds.length > 0 || wording.terms.some(({ key }) => subject.some((term) => term.key === key));
}

/** It was written as another session edited a file, and holds back one that has changed none. */
function isForEdits({ history, saying }: Inquiry, { id }: Deed): boolean {
  const call = history.event("PostToolUse", id) ?? history.event("PreToolUse", id);
  if (saying.kind !== "block" || !fileEditingTools.some((tool) => tool === call?.data.tool_name))
    return false;
  const { sessionId, at: to } = saying;
  const own = history.rows(["PostToolUse"], { sessionId, to, tools: fileChangingTools, latest: CALLS_READ });
  return own.length < CALLS_READ && own.every((row) => filesChangedBy(history, row).length === 0);
}

/** The hook has said the same at a time when the file was not there. */
function isSaidWithout({ history, saying }: Inquiry, { path, writtenAt }: FileTrace): boolean {
  return peersAt(history, saying.at).some(({ id }) =>
    refrainsOf(history)(id).some(({ times, first }) => {
      const earlier = +times[0].at < writtenAt ? first() : undefined;
      if (earlier?.key !== saying.key) return false;
      return !filesSeenAt(history, earlier).some(
        (file) => file.path === path && file.writtenAt <= +earlier.at,
      );
    }),
  );
}
