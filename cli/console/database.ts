import { watchOver } from "@/db/faults";
import { type Db, openDb } from "@/db/open";
import { messageOf } from "@/domain/errors";
import { createHome, type HomePaths } from "@/lib/home/paths";
import { sizeCache } from "./memory";

/** The pages' connection, which is opened again when its file has been deleted or moved aside. */
export function keepOpen(home: HomePaths) {
  function open() {
    createHome(home);
    const db = openDb(home.database);
    sizeCache(db, "usual");
    return { db, watch: watchOver(db.$client) };
  }
  let held = open();

  function current(): Db {
    if (!held.db.$client.open || held.watch.isGone()) {
      held.db.$client.close();
      held = open();
    }
    return held.db;
  }

  return {
    current,
    /** Why no page can be shown, if so. */
    fault(): string | undefined {
      try {
        current();
        return held.watch.fault()?.message;
      } catch (error) {
        return messageOf(error);
      }
    },
  };
}
