import { countSessions, listPrunes } from "@/db/queries/retention";
import { excessBytes } from "@/db/queries/sizes";
import type { RecordedData } from "@/domain/cleanup/retention";
import { sum } from "@/domain/collections";
import { readSettings } from "@/lib/home/settings";
import { statOf } from "@/lib/platform/files";
import type { Context } from "@/lib/runtime/context";

const PRUNES_SHOWN = 10;

export function recordedData({ db, home }: Context): RecordedData {
  const { settings, fault } = readSettings(home);
  return {
    bytes: sum([home.database, `${home.database}-wal`].map((file) => statOf(file)?.size ?? 0)),
    sessions: countSessions(db),
    retention: settings.retention,
    excessBytes: excessBytes(db, settings.retention),
    prunes: listPrunes(db, PRUNES_SHOWN),
    metadataOnly: settings.metadataOnly,
    settingsFile: home.settings,
    fault,
  };
}
