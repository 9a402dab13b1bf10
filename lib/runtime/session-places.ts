import { getSessionPlace } from "@/db/queries/watch";
import { configDirsOf } from "@/lib/ingest/config-dirs";
import type { Context, Places } from "./context";

/** Where things are for a session, which may run under another config dir than this process. */
export function placesOfSession(context: Context, id: string): Places {
  const session = getSessionPlace(context.db, id);
  return session ? { ...context, claude: configDirsOf(context).of(session) } : context;
}
