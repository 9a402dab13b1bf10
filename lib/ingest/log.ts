import { explain, watchOver } from "@/db/faults";
import { openLock } from "@/db/lock";
import { refuseNewer } from "@/db/migrate";
import type { Db } from "@/db/open";
import { clearProjections, logWriter, readLog } from "@/db/writes/log";
import type { StoredSession } from "@/db/writes/sessions";
import type { Observation } from "@/domain/events/observation";
import type { OwnObservation } from "@/domain/kinds";
import type { HomePaths } from "@/lib/home/paths";
import { locate } from "@/lib/platform/worktree";
import { type AdmissionRules, createAdmission } from "./admission";
import { createProjector } from "./projections/projector";
import { type PreparedObservation, prepareObservation } from "./reading/prepare";

/** One transaction's way into the log. */
export interface Batch extends AdmissionRules {
  /** False when the log has it already, or does not admit it. */
  record(observation: Observation): boolean;
  /** Records what a reader has made ready. */
  enter(observation: PreparedObservation): void;
  /** Records what a scan has just found. */
  found(
    sessionId: string | null,
    observation: OwnObservation,
    when?: Pick<Observation, "at" | "since">,
  ): void;
  session(id: string): Readonly<StoredSession> | undefined;
  /** Runs once the transaction is safe, and still under the lock. */
  afterCommit(action: () => void): void;
  /** True when the batch has held the lock long enough, and should stop at the next chance. */
  isFull(): boolean;
}

/** What else must have happened, given something that a session did. */
export type Inference = (seen: Observation, session: Readonly<StoredSession>) => Observation[];

const BATCH_MS = 250;

/** The only writer of the log. Each batch is one transaction, under a lock that every process shares. */
export function openLog(db: Db, home: HomePaths, userHome?: string, infer?: Inference) {
  const lock = openLock(home.lock);
  const watch = watchOver(db.$client);
  const appender = logWriter(db);
  const projector = createProjector(db);
  const admission = createAdmission(db, home);
  const touched = new Set<string>();
  let finds = 0;

  const record = (observation: Observation) =>
    enter(prepareObservation(observation, admission.rules.isMetadataOnly()));

  function enter({
    source,
    position,
    sessionId,
    agentId,
    at,
    since,
    key,
    kind,
    json,
    summary,
  }: PreparedObservation): boolean {
    const logged = {
      seq: 0,
      source,
      position,
      sessionId,
      agentId,
      at,
      since,
      key,
      kind,
      data: JSON.parse(json),
      summary,
    };
    const seq = admission.admits(logged) && appender.append(logged, json);
    if (!seq) return false;
    logged.seq = seq;
    admission.noteArrival(seq);
    projector.project(logged);
    const session = logged.sessionId === null ? undefined : projector.session(logged.sessionId);
    if (session && logged.source !== "import") infer?.(logged, session).forEach(record);
    return true;
  }

  const found: Batch["found"] = (sessionId, observation, when = { at: new Date() }) =>
    record({
      source: "scan",
      position: `${Date.now()}:${process.pid}:${++finds}`,
      sessionId,
      ...when,
      ...observation,
    });

  function transact<Result>(work: () => Result): Result {
    const fault = watch.fault();
    if (fault) throw fault;
    try {
      refuseNewer(db.$client);
      return db.transaction(work, { behavior: "immediate" });
    } catch (error) {
      throw explain(error, db.$client.name);
    } finally {
      projector.reset();
      admission.reset();
    }
  }

  return {
    write: <Result>(work: (batch: Batch) => Result): Promise<Result> =>
      lock.hold(() => {
        const deadline = performance.now() + BATCH_MS;
        const afterwards: (() => void)[] = [];
        const result = transact(() => {
          const result = work({
            ...admission.rules,
            record,
            enter,
            found,
            session: projector.session,
            afterCommit: (action) => afterwards.push(action),
            isFull: () => performance.now() > deadline,
          });
          for (const { id, project, repository } of projector.touched()) {
            touched.add(id);
            if (project && !repository) found(id, { kind: "note.session", data: locate(project, userHome) });
          }
          projector.flush();
          return result;
        });
        for (const action of afterwards) action();
        return result;
      }),

    /** Under the lock, for what SQLite cannot do in a transaction. */
    alone: lock.hold,

    /** The sessions that have had news since this was last asked. */
    takeTouched(): string[] {
      const ids = [...touched];
      touched.clear();
      return ids;
    },

    /** Throws every projection away and makes it again from the log. */
    replay: (): Promise<void> =>
      lock.hold(() =>
        transact(() => {
          clearProjections(db);
          for (const logged of readLog(db)) projector.project(logged);
          projector.flush();
        }),
      ),
  };
}

export type Log = ReturnType<typeof openLog>;
