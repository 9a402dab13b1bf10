import { redactSettingsBackups } from "@/lib/actions/install/back-up-settings";
import { refreshHooks } from "@/lib/actions/install/refresh-hooks";
import type { Reader } from "@/lib/ingest/reading/readers";
import type { Env } from "@/lib/platform/env";
import { openContext } from "@/lib/runtime/open";
import { takeTitlesFrom } from "./names";

/** Opens the database, then brings what an earlier hookscope installed or backed up to this one's standard. */
export function openAndUpgrade(env: Env, readBacklog?: Reader) {
  const context = openContext(env, readBacklog);
  takeTitlesFrom(context.db);
  refreshHooks(context);
  redactSettingsBackups(context.home);
  return context;
}
