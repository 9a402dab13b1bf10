import { eq } from "drizzle-orm";
import type { Db } from "@/db/open";
import { taskVersions } from "@/db/schema/tasks";
import type { TaskVersion } from "@/domain/sessions/task";

export function saveVersion(db: Db, version: TaskVersion): void {
  db.insert(taskVersions).values(version).onConflictDoUpdate({ target: taskVersions.id, set: version }).run();
}

export function updateVersion(db: Db, id: string, changes: Partial<TaskVersion>): void {
  db.update(taskVersions).set(changes).where(eq(taskVersions.id, id)).run();
}
