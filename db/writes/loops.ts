import { eq } from "drizzle-orm";
import type { Db } from "@/db/open";
import { loops } from "@/db/schema/loops";
import type { Loop } from "@/domain/loops/loop";

export function saveLoop(db: Db, loop: Loop): void {
  db.insert(loops).values(loop).onConflictDoUpdate({ target: loops.id, set: loop }).run();
}

export function updateLoop(db: Db, id: string, changes: Partial<Loop>): void {
  db.update(loops).set(changes).where(eq(loops.id, id)).run();
}

export function deleteLoop(db: Db, id: string): void {
  db.delete(loops).where(eq(loops.id, id)).run();
}
