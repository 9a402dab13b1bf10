import type { Diagnosis } from "@/lib/events/finding";
import type { History } from "@/lib/events/history";

export interface Detection<Found extends Diagnosis = Diagnosis> {
  /** What makes it this incident and no other. It stays the same as the incident unfolds. */
  identity: string;
  /** Its cause is still there. */
  open: boolean;
  diagnosis: Found;
}

/** A pure function from a work tree's history to all its findings of one kind, past and present. */
export interface Detector<Found extends Diagnosis = Diagnosis> {
  kind: Found["kind"];
  detect(history: History): Detection<Found>[];
}
