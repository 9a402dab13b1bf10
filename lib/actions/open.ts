import { openDb } from "@/db/open";
import type { Env } from "@/lib/claude/paths";
import { createHome } from "@/lib/home/paths";
import { createIngest, type Ingest } from "@/lib/ingest/ingest";
import type { Reader } from "@/lib/ingest/reading/readers";
import { type Context, placesOf } from "./context";
import { refreshHooks } from "./refresh-hooks";
import { redactSettingsBackups } from "./settings-backups";

/** Opens the database, making it and its folder if they are not there. */
export function openContext(env: Env, readBacklog?: Reader): Context & { ingest: Ingest } {
  const places = placesOf(env);
  createHome(places.home);
  const sources = { ...places, db: openDb(places.home.database) };
  refreshHooks(places);
  redactSettingsBackups(places.home);
  const ingest = createIngest(sources, readBacklog);
  return { ...sources, ingest, refresh: ingest.refresh };
}
