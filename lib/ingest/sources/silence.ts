import type { Db } from "@/db/open";
import { lastPayload, listEventRows } from "@/db/queries/events";
import { hasHeardStart, hasScanned, installTimes } from "@/db/queries/silence";
import { sessionsToWatch } from "@/db/queries/watch";
import type { HookOrigin } from "@/domain/hooks/hook";
import type { DataOf } from "@/domain/kinds";
import { isOver } from "@/domain/sessions/session";
import { isJudged } from "@/lib/claude/doctor/verdicts";
import type { ClaudePaths } from "@/lib/claude/paths";
import { scopes, settingsFile } from "@/lib/claude/settings/edit";
import { readLedger } from "@/lib/claude/settings/installed";
import { launchOfClient } from "@/lib/claude/settings/launch";
import { isOwnHook } from "@/lib/claude/settings/own-entries";
import { hooksNamedSince } from "@/lib/claude/transcript/tail";
import { clientHas } from "@/lib/claude/versions";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";
import type { Batch } from "@/lib/ingest/log";
import { statOf } from "@/lib/platform/files";
import { type RunningProcess, readProcess } from "@/lib/platform/processes";
import { surveyWith } from "./processes";

type Watched = ReturnType<typeof sessionsToWatch>[number];
type Install = HookOrigin & { since: number };
type Evidence = DataOf<"recording.silence">["evidence"];

/** `ps` gives a start in whole seconds. */
const START_PRECISION_MS = 1000;

/** Older silence says little of today's set-up. */
const LOOK_BACK_MS = 7 * 86_400_000;

/**
 * Logs each session whose transcript has gone on while our hooks sent nothing. Its transcript looks the same when
 * it chose to run without them, so that counts only with other evidence. The spool was read at `drainedAt`.
 */
export function scanSilence(
  batch: Batch,
  db: Db,
  dirs: ConfigDirs,
  drainedAt: Date,
  only?: readonly string[],
) {
  let times: Map<string, number> | undefined;

  /** The files that had our hooks when the session began. */
  function installsFor({ id, project }: Watched, claude: ClaudePaths): Install[] {
    const ledger = readLedger({ claude });
    return scopes.flatMap((source) => {
      const file = settingsFile(claude, source, project ?? "");
      if (!ledger[file]?.events) return [];
      times ??= installTimes(db);
      const since = times.get(file) ?? Infinity;
      return since < Number(batch.session(id)?.startedAt) ? { source, plugin: null, file, since } : [];
    });
  }

  /** Null when the session may have chosen it, and undefined while more may yet be learnt. */
  function evidenceOf(
    session: Watched,
    claude: ClaudePaths,
    installs: Install[],
    at: Date,
  ): Evidence | null | undefined {
    const { id, status, transcript, project } = session;
    const holder = isOver(status)
      ? undefined
      : surveyWith(db, claude).registered.find(({ sessionId }) => sessionId === id);
    const client = holder && readProcess(holder.pid);
    if (client && clientHas(batch.session(id)?.clientVersion ?? "0", "visible-arguments")) {
      return shouldRun(client, installs, project ?? "/") ? "launch" : null;
    }
    if (hooksNamedSince(transcript, at).some(isOwnHook)) return "ran";
    const isUntried = (install: Install) => {
      const edited = statOf(install.file)?.mtime ?? at;
      const where = install.source === "user" ? undefined : (project ?? undefined);
      return edited < at && !isJudged(claude, install) && !hasHeardStart(db, edited, where);
    };
    if (!isOver(status) && !client) return undefined;
    return installs.every(isUntried) ? "untried" : isOver(status) ? null : undefined;
  }

  for (const session of sessionsToWatch(db, only)) {
    const { id: sessionId, lastEventAt, openedAt, closedAt } = session;
    if (+drainedAt - +lastEventAt > LOOK_BACK_MS || (closedAt && closedAt >= lastEventAt)) continue;
    const heard = openedAt ? lastPayload(db, sessionId) : undefined;
    const position = `silence:${Number(heard?.at ?? 0)}`;
    const began = silenceIn(db, sessionId, heard?.at, drainedAt);
    if (!began || hasScanned(db, sessionId, position)) continue;

    const claude = dirs.of(session);
    const installs = installsFor(session, claude);
    const [install] = installs;
    if (!install || (!heard && lastPayload(db, sessionId))) continue;
    const evidence = evidenceOf(session, claude, installs, began);
    if (evidence === undefined) continue;
    const found = evidence
      ? { kind: "recording.silence", data: { file: install.file, evidence } }
      : { kind: "note.silence", data: {} };
    batch.record({ source: "scan", position, sessionId, at: began, ...found });
  }
}

/** Whether a client started after one of the installs, and with no flag that leaves its hooks out. */
function shouldRun(client: RunningProcess, installs: readonly Install[], folder: string): boolean {
  const { bare, settingSources, files } = launchOfClient(client, folder);
  if (bare || files.some(({ disableAllHooks }) => disableAllHooks)) return false;
  return installs.some(
    ({ source, since }) =>
      since < +client.startedAt + START_PRECISION_MS && (settingSources?.includes(source) ?? true),
  );
}

/** When the first prompt came that the model has answered with none of our hooks firing. */
function silenceIn(db: Db, sessionId: string, heardAt: Date | undefined, to: Date): Date | undefined {
  const firsts = (kind: string, from?: Date) =>
    listEventRows(db, { sessionId, kinds: [kind], from, to, limit: 2 }).items;
  // The client writes some prompts itself, and fires no hook for them until their turn ends.
  const [first, second] = firsts("UserPromptSubmit", heardAt && new Date(+heardAt + 1));
  const proof = heardAt ? second : first;
  return proof && firsts("model.reply", proof.at).length > 0 ? first?.at : undefined;
}
