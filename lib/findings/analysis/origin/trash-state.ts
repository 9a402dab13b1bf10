import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Origin } from "@/domain/findings/origin";
import { baseName, shortId } from "@/domain/text/format";

/** Offered only for state in a place that the action agrees to touch. */
export function trashFixes({ worktree }: History, { owner, carrier, carrierIsState }: Origin): Fix[] {
  if (carrier === null || !carrierIsState) return [];
  if (!carrier.startsWith(`${worktree}/`) && !carrier.includes("/plugins/data/")) return [];
  const label = `Move ${baseName(carrier)} to the trash`;
  const detail = `The hook then no longer finds it for any session, ${shortId(owner)} included. You can undo this.`;
  return [{ action: "trash-state", path: carrier, label, detail }];
}

/** Whether the carrier went to the trash after the hook last spoke, and has not been restored. */
export function isTrashed(history: History, { carrier }: Origin, lastSaid?: Date): boolean {
  if (carrier === null) return false;
  const actions = history.events(["action"], { from: lastSaid });
  const moves = actions.filter(
    ({ data }) => data.path === carrier && ["trash-state", "restore"].includes(data.action),
  );
  return moves.at(-1)?.data.action === "trash-state";
}
