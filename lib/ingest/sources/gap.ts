import { rmSync } from "node:fs";
import { spoolFullSince } from "@/lib/home/health";
import type { HomePaths } from "@/lib/home/paths";
import type { Log } from "@/lib/ingest/log";

/** Once a spool that was full has been drained: tells the sessions in it that had not ended what they lost. */
export async function logGap(log: Log, home: HomePaths, heard: readonly string[]): Promise<void> {
  const since = spoolFullSince(home);
  if (!since) return;
  await log.write((batch) => {
    const open = heard.filter((id) => !batch.session(id)?.closedAt);
    for (const sessionId of open.length > 0 ? open : [null]) {
      batch.record({
        source: "scan",
        position: `gap:${since.getTime()}`,
        sessionId,
        at: since,
        kind: "recording.gap",
        data: { until: new Date().toISOString() },
      });
    }
    batch.afterCommit(() => rmSync(home.spoolFull, { force: true }));
  });
}
