import type { Outline, OutlinePage } from "@/domain/events/timeline";

/** A timeline's order. Ids alone will not do: what a transcript tells is recorded late. */
export const inOrder = (a: Outline, b: Outline) => a.at - b.at || a.id - b.id;

export const outlinesOf = ({ columns }: OutlinePage) =>
  columns.id.map(
    (id, index) =>
      ({
        id,
        revision: columns.revision[index],
        at: columns.at[index],
        kind: columns.kind[index],
        agentId: columns.agentId[index],
        tool: columns.tool[index],
        toolUseId: columns.toolUseId[index],
        failed: columns.failed[index],
        durationMs: columns.durationMs[index],
        hookEvent: columns.hookEvent[index],
        effect: columns.effect[index],
        setsUp: columns.setsUp[index],
        label: columns.label[index],
      }) as Outline,
  );
