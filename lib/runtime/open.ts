import { type Db, openDb } from "@/db/open";
import { createHome, type HomePaths } from "@/lib/home/paths";
import { createIngest, type Ingest } from "@/lib/ingest/ingest";
import type { Reader } from "@/lib/ingest/reading/readers";
import { rescueForgotten } from "@/lib/ingest/retention/forgotten";
import type { Env } from "@/lib/platform/env";
import { type Context, placesOf } from "./context";
import { createScheduler, type Scheduler } from "./scheduler";

function openDatabase(home: HomePaths): Db {
  try {
    return openDb(home.database);
  } catch (error) {
    // The user may be told to move it aside.
    rescueForgotten(home);
    throw error;
  }
}

/** Opens the database, making it and its folder if they are not there. */
export function openContext(env: Env, readBacklog?: Reader): Context & Scheduler & { ingest: Ingest } {
  const places = placesOf(env);
  createHome(places.home);
  const sources = { ...places, db: openDatabase(places.home) };
  const ingest = createIngest(sources, readBacklog);
  const scheduler = createScheduler(ingest);
  return { ...sources, ...scheduler, ingest, refresh: () => scheduler.update("known") };
}
