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

/** Whether the carrier went to the trash or was deleted after the hook last spoke, and has not been restored. */
export function isCarrierGone(history: History, { carrier }: Origin, victim: string, lastSaid = new Date(0)) {
  if (carrier === null) return false;
  const actions = history.events(["action"], { from: lastSaid }).filter(({ data }) => data.path === carrier);
  const timesOf = (action: string) => actions.flatMap(({ at, data }) => (data.action === action ? +at : []));
  const missed = history
    .snapshots("carrier-gone", [victim])
    .flatMap(({ at, data }) => (data.path === carrier && at >= lastSaid ? +at : []));
  return Math.max(...timesOf("trash-state"), ...missed) > Math.max(...timesOf("restore"));
}
