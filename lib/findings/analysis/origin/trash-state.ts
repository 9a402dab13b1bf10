import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Origin } from "@/domain/findings/origin";
import { configDirOfTranscript } from "@/domain/hooks/settings";
import { baseName, shortId } from "@/domain/text/format";
import { isClientsOwn } from "@/lib/claude/own-files";
import type { Crossing } from "./crossings";
import { isScratch } from "./files";

/**
 * Offered for a hook's state. Outside the project, where a hidden file may be any program's, it must also be
 * plain that it is this hook's, or nothing to keep.
 */
export function trashFixes(history: History, { origin, saying, isCarrierRead }: Crossing): Fix[] {
  const { owner, carrier, carrierIsState } = origin;
  if (carrier === null || !carrierIsState) return [];
  const configs = [owner, saying.sessionId].flatMap(
    (id) => configDirOfTranscript(history.session(id)?.transcript ?? null) ?? [],
  );
  if (isClientsOwn(carrier, configs) || carrier.includes("/.git/")) return [];
  if (!carrier.startsWith(`${history.worktree}/`) && !isCarrierRead && !isScratch(carrier)) return [];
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
