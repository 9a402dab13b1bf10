import { findingTitle } from "@/components/findings/finding-label";
import type { Tone } from "@/components/ui/classes";
import type { Outline } from "@/domain/events/timeline";
import { type Finding, isHijack } from "@/domain/findings/finding";
import { inOrder } from "./outlines";
import { isEmptyReply, type Span } from "./rows";

/** Marks an event as evidence of a finding. */
export interface Flag extends Span {
  title: string;
  tone: Tone;
}

/** From the first foreign block to the event that freed the session, if one has. */
export interface Capture {
  from: Outline;
  to: Outline | undefined;
  owner: string;
}

export const holds = ({ from, to }: Capture, event: Outline) =>
  inOrder(from, event) <= 0 && (!to || inOrder(event, to) <= 0);

const severityTones = { error: "danger", warning: "warning", info: "accent" } as const;

/** What the findings say about a session's events. They come worst first, and an event has the first one's flag. */
export function evidenceOf(findings: Finding[], sessionId: string, events: ReadonlyMap<number, Outline>) {
  const flags = new Map<number, Flag>();
  const captures: Capture[] = [];
  /** Whatever of that changes the rows, as text by event, for telling where two of these differ. */
  const notes = new Map<number, string>();
  const note = (id: number, text: string) => notes.set(id, `${notes.get(id) ?? ""}${text}\n`);

  for (const finding of findings) {
    const [title, tone] = [findingTitle(finding), severityTones[finding.severity]];
    for (const head of finding.evidence.flatMap((id) => events.get(id) ?? [])) {
      if (!flags.has(head.id)) flags.set(head.id, { start: head.at, end: head.at, head, title, tone });
      if (isEmptyReply(head)) note(head.id, "has a row");
    }
    if (!isHijack(finding) || finding.victim !== sessionId) continue;
    const [from, to] = [finding.firstBlockId, finding.freedAtId].map((id) =>
      id ? events.get(id) : undefined,
    );
    if (!from) continue;
    captures.push({ from, to, owner: finding.owner });
    note(from.id, `captured by ${finding.owner}`);
    if (to) note(to.id, `freed from ${from.id}`);
  }
  return { flags, captures, notes };
}

export type Evidence = ReturnType<typeof evidenceOf>;

/** The ids of the events from which the two lead to different rows. */
export const differences = (a: Evidence, b: Evidence) =>
  [...a.notes.keys(), ...b.notes.keys()].filter((id) => a.notes.get(id) !== b.notes.get(id));

const textOf = ({ flags }: Evidence) =>
  JSON.stringify([...flags].map(([id, { title, tone }]) => [id, title, tone]));

export const haveSameFlags = (a: Evidence, b: Evidence) => textOf(a) === textOf(b);
