import { useEffect, useState } from "react";
import type { Outline } from "@/domain/events/timeline";
import { fetchJson } from "./fetch-json";

/** An enriched event is a new outline, so what is kept here cannot go stale. */
const loaded = new WeakMap<Outline, string>();

export const labelOf = (event: Outline) => event.label ?? loaded.get(event);

/** Loads the labels that these events lack, one request at a time, and renders again when they are in. */
export function useLabels(events: Outline[]): void {
  const [busy, setBusy] = useState(false);
  const [refused, setRefused] = useState<Outline>();
  const missing = events.filter((event) => labelOf(event) === undefined);

  useEffect(() => {
    if (busy || missing.length === 0 || missing[0] === refused) return;
    setBusy(true);
    fetchJson<{ id: number; label: string }[]>(`/api/timeline/labels?ids=${missing.map(({ id }) => id)}`)
      .then((answer) => {
        const labels = new Map(answer.map(({ id, label }) => [id, label]));
        for (const event of missing) loaded.set(event, labels.get(event.id) ?? "");
      })
      .catch(() => setRefused(missing[0]))
      .finally(() => setBusy(false));
  });
}
