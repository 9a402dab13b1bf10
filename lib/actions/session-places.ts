import { transcriptOf } from "@/db/queries/sessions";
import { configDirsOf } from "@/lib/ingest/config-dirs";
import type { Context, Places } from "./context";

/** Where things are for a session, which may run under another config dir than this process. */
export function placesOfSession(context: Context, id: string): Places {
  const { env, home, db } = context;
  return { env, home, claude: configDirsOf(context).of({ id, transcript: transcriptOf(db, id) }) };
}
