import type { Db } from "@/db/open";
import { settingsVersions } from "@/db/schema/settings";

export function saveSettingsVersion(db: Db, version: typeof settingsVersions.$inferInsert): void {
  db.insert(settingsVersions).values(version).run();
}
