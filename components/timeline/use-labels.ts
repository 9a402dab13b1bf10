import { useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import type { Outline } from "@/domain/events/timeline";

/** By event, since the canvas paints whichever are there. An enriched event is a new outline, so none goes stale. */
const loaded = new WeakMap<Outline, string>();

export const loadedLabelOf = (event: Outline) => loaded.get(event);

export const labelOf = (event: Outline) => loaded.get(event) ?? event.label ?? undefined;

/** A run's outline has only a stand-in: the label that is loaded has the hook's full name and its effects. */
const lacksLabel = (event: Outline) =>
  !loaded.has(event) && (event.label === null || event.kind === "hook.run");

/** Loads the labels that these events lack, and renders again when they are in. */
export function useLabels(events: Outline[]): void {
  const missing = events.filter(lacksLabel);
  const ids = missing.map(({ id }) => id).join();
  useQuery({
    queryKey: ["labels", ids, missing.map(({ revision }) => revision)],
    enabled: missing.length > 0,
    async queryFn({ signal }) {
      const answer = await fetchJson<{ id: number; label: string }[]>(
        "/api/timeline/labels",
        { ids },
        signal,
      );
      const labels = new Map(answer.map(({ id, label }) => [id, label]));
      for (const event of missing) loaded.set(event, labels.get(event.id) ?? "");
      return labels;
    },
    notifyOnChangeProps: ["data"],
  });
}
