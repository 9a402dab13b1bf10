import { findingTitle } from "@/components/findings/finding-label";
import type { Tone } from "@/components/ui/classes";
import type { Outline } from "@/domain/events/timeline";
import { type Finding, isHijack } from "@/domain/findings/finding";
import { inOrder } from "./outlines";

/** Marks an event as evidence of a finding. */
export interface Flag {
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

/** What the findings say about a session's events. */
export function evidenceOf(findings: Finding[], sessionId: string, events: ReadonlyMap<number, Outline>) {
  const flags = new Map<number, Flag>();
  const captures: Capture[] = [];
  /** The same as text, by event, for telling where two of these differ. */
  const notes = new Map<number, string>();
  const note = (id: number, text: string) => notes.set(id, `${notes.get(id) ?? ""}${text}\n`);

  for (const finding of findings) {
    const flag = { title: findingTitle(finding), tone: severityTones[finding.severity] };
    for (const id of finding.evidence.filter((id) => events.has(id))) {
      flags.set(id, flag);
      note(id, `${flag.tone} ${flag.title}`);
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

/** The ids of the events of which the two say different things. */
export const differences = (a: Evidence, b: Evidence) =>
  [...a.notes.keys(), ...b.notes.keys()].filter((id) => a.notes.get(id) !== b.notes.get(id));
