import type { Observation } from "@/domain/events/observation";
import type { DataOf } from "@/domain/kinds";
import { hashId } from "@/domain/text/hash";
import { inspectHookFile } from "@/lib/claude/hook-code/inspect";
import type { Survey } from "@/lib/claude/sessions/liveness";
import { launchOfClient } from "@/lib/claude/settings/launch";
import type { Batch } from "@/lib/ingest/log";
import { redact } from "@/lib/ingest/redact";
import { readProcess } from "@/lib/platform/processes";
import { locate } from "@/lib/platform/worktree";

type Report = Pick<Observation, "source" | "position" | "sessionId" | "at">;

/** Logs a launch. Its files are keyed by what they say, so that all the sessions that had them share one copy. */
export function logLaunch(
  batch: Batch,
  report: Report,
  { files: found = [], ...launch }: DataOf<"note.launch">,
): void {
  const { folder, home } = launch;
  const files = found.map((file) => inspectHookFile(file, { project: folder, home }).file);
  const given = files.length > 0 ? hashId(folder, JSON.stringify(redact(files))) : undefined;
  files.forEach((file, index) => {
    const data = {
      ...file,
      folder,
      home,
      worktree: locate(folder, home).worktree,
      given,
      seenAt: +report.at,
    };
    const position = `given:${given}:${index}`;
    batch.record({ source: "scan", position, sessionId: null, at: report.at, kind: "settings.change", data });
  });
  batch.record({ ...report, kind: "note.launch", data: { ...launch, given } });
}

/** A client that runs none of our hooks, as with `--bare`, tells how it was started only while it runs. */
export function scanLaunches(batch: Batch, { registered }: Survey): void {
  for (const { sessionId, pid, start } of registered) {
    const { project, launches } = batch.session(sessionId) ?? {};
    const client = project && !launches?.some((launch) => launch.pid === pid) && readProcess(pid);
    if (!client) continue;
    const report = {
      source: "scan" as const,
      position: `launch:${pid}:${start}`,
      sessionId,
      at: client.startedAt,
    };
    logLaunch(batch, report, launchOfClient(client, project));
  }
}
