import { countSessions } from "@/db/queries/retention";
import { statOf } from "@/lib/claude/files";
import type { RecordedData } from "@/lib/events/retention";
import { readSettings } from "@/lib/home/settings";
import { sum } from "@/lib/text/group";
import type { Context } from "./context";

export function recordedData({ db, home }: Context): RecordedData {
  const { settings, fault } = readSettings(home);
  return {
    bytes: sum([home.database, `${home.database}-wal`].map((file) => statOf(file)?.size ?? 0)),
    sessions: countSessions(db),
    retention: settings.retention,
    metadataOnly: settings.metadataOnly,
    settingsFile: home.settings,
    fault,
  };
}
