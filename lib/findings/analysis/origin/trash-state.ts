import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Origin } from "@/domain/findings/origin";
import { configDirOfTranscript } from "@/domain/hooks/settings";
import { baseName, shortId } from "@/domain/text/format";
import { isClientsOwn } from "@/lib/claude/own-files";
import type { Crossing } from "./crossings";
import { isDocument, isScratch } from "./files";
import { HOOK_MS, isAllOf } from "./writer";

const MAX_NEW_BYTES = 1000;

/** Offered for a hook's state that nobody would miss. */
export function trashFixes(history: History, crossing: Crossing): Fix[] {
  const { origin, saying } = crossing;
  const { owner, carrier, carrierIsState } = origin;
  if (carrier === null || !carrierIsState) return [];
  const configs = [owner, saying.sessionId].flatMap(
    (id) => configDirOfTranscript(history.session(id)?.transcript ?? null) ?? [],
  );
  if (isClientsOwn(carrier, configs) || carrier.includes("/.git/")) return [];
  if (!isScratch(carrier) && !isOnlyState(history, crossing)) return [];
  const label = `Move ${baseName(carrier)} to the trash`;
  const detail = `The hook then no longer finds it for any session, ${shortId(owner)} included. You can undo this.`;
  return [{ action: "trash-state", path: carrier, label, detail }];
}

/** It holds nothing from before the owner's session, and is no document that the session wrote. */
function isOnlyState(history: History, { origin, deed, carrierSeen: file }: Crossing): boolean {
  // Outside the project, a hidden file may be any program's.
  if (!file || !(file.isRead || file.path.startsWith(`${history.worktree}/`))) return false;
  if (isDocument(file.path) && deed.kind === "write") return false;
  if (deed.replaced?.trim()) return false;
  const began = history.session(deed.sessionId)?.startedAt ?? deed.at;
  const isMade = file.bornAt !== null && file.bornAt > +began - HOOK_MS;
  // A file that is saved through a temporary one is born again, so only a small one is taken to be new.
  return (isMade && (file.bytes ?? 0) <= MAX_NEW_BYTES) || isAllOf(file, origin.words);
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
