import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { configsWithSettings, installedFiles } from "@/db/queries/settings";
import { sessionsToWatch } from "@/db/queries/watch";
import { unique } from "@/domain/collections";
import { shellQuote } from "@/domain/text/shell";
import { deleteFromTrash, listTrash } from "@/lib/home/trash";
import { configDirsOf } from "@/lib/ingest/config-dirs";
import { rescueForgotten } from "@/lib/ingest/retention/forgotten";
import { isWithin } from "@/lib/platform/async-files";
import { textOf } from "@/lib/platform/files";
import type { Places } from "@/lib/runtime/context";
import { openContext } from "@/lib/runtime/open";
import { recorderOf } from "./install-scripts";

/**
 * Where other config dirs record into this data folder, deletes the history and the trash of ours alone, and
 * returns the others. With none it deletes nothing, for then the whole folder can go.
 */
export async function purgeOwnShare(places: Places): Promise<string[]> {
  const { home, claude } = places;
  if (!existsSync(home.spool) && !existsSync(home.database)) return [];
  const dirs = configDirsOf(places);
  const recordsHere = (config: string) =>
    !dirs.isOwn(config) &&
    textOf(recorderOf({ ...places, claude: dirs.pathsOf(config) }))?.includes(shellQuote(home.root));

  const context = await catchUp(places).catch((error: unknown) => {
    // Only the database knows whose history is whose.
    if (dirs.listed().some((config) => !dirs.isOwn(config) && existsSync(config))) throw error;
    rescueForgotten(home);
  });
  if (!context) return [];
  const { db, ingest } = context;

  try {
    const sessions = sessionsToWatch(db).map((session) => ({ ...session, config: dirs.of(session).config }));
    const heardOf = [...dirs.listed(), ...configsWithSettings(db), ...installedFiles(db).map(dirname)];
    const others = unique([
      ...sessions.map(({ config }) => config).filter((config) => config !== claude.config),
      ...heardOf.filter(recordsHere),
    ]);
    if (others.length === 0) return [];

    const own = sessions.filter(({ config }) => config === claude.config).map(({ id }) => id);
    for (const item of await listTrash(home)) {
      if (own.includes(item.sessionId ?? "") || isWithin(claude.config, item.path))
        await deleteFromTrash(home, item);
    }
    await ingest.eraseOwnHistory(own);
    return others;
  } finally {
    db.$client.close();
  }
}

/** The spool holds the payloads of every config dir, and only once they are stored can they be told apart. */
async function catchUp({ env }: Places) {
  const context = openContext(env);
  await context.refresh();
  return context;
}
