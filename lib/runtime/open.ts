import { type Db, openDb } from "@/db/open";
import { redactSettingsBackups } from "@/lib/actions/install/back-up-settings";
import { refreshHooks } from "@/lib/actions/install/refresh-hooks";
import { createHome, type HomePaths } from "@/lib/home/paths";
import { createIngest, type Ingest } from "@/lib/ingest/ingest";
import type { Reader } from "@/lib/ingest/reading/readers";
import { rescueForgotten } from "@/lib/ingest/retention/forgotten";
import type { Env } from "@/lib/platform/env";
import { type Context, placesOf } from "./context";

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
export function openContext(env: Env, readBacklog?: Reader): Context & { ingest: Ingest } {
  const places = placesOf(env);
  createHome(places.home);
  const sources = { ...places, db: openDatabase(places.home) };
  refreshHooks(places);
  redactSettingsBackups(places.home);
  const ingest = createIngest(sources, readBacklog);
  return { ...sources, ingest, refresh: ingest.refresh };
}
