import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openDb } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { oneLine } from "@/domain/text/format";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { homePaths } from "@/lib/home/paths";
import { entriesOf } from "@/lib/platform/files";
import type { Places } from "@/lib/runtime/context";

const EVENT = "Notification";

/**
 * Sends a payload the way of a real one: our settings entry, the installed recorder, then the installed
 * Node and SQLite. Only the data folder is a throwaway, since the log forgets nothing. Returns where it stuck.
 */
export function roundTrip({ env: given, claude }: Places): string | undefined {
  const root = mkdtempSync(join(given.TMPDIR || tmpdir(), "hookscope-doctor-"));
  const env = { ...given, HOOKSCOPE_HOME: root };
  const home = homePaths(env);
  const sessionId = randomUUID();
  const sh = (args: string[], input = "") =>
    spawnSync("/bin/sh", args, {
      env: env as unknown as NodeJS.ProcessEnv,
      input,
      encoding: "utf8",
      timeout: 30_000,
    });
  try {
    sh(["-c", ownCommand(EVENT)], JSON.stringify({ session_id: sessionId, hook_event_name: EVENT }));
    if (entriesOf(home.spool).length === 0) return "The recorder did not write a test payload to the spool.";

    const { status, stderr } = sh([join(claude.scripts, "hookscope"), "drain"]);
    if (status !== 0) return `The installed scripts could not store a test payload: ${oneLine(stderr)}`;

    const db = openDb(home.database);
    const { items } = listEvents(db, { sessionId, kinds: [EVENT] });
    db.$client.close();
    return items.length === 1 ? undefined : "A test payload did not reach the database.";
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
