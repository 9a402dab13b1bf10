import { messageOf } from "@/domain/errors";
import { oneLine } from "@/domain/text/format";
import type { HomePaths } from "@/lib/home/paths";
import type { Trailer } from "@/lib/home/spool";
import { readProcess } from "@/lib/platform/processes";
import { loadsOf } from "./loads";
import { type PreparedObservation, prepareObservation } from "./prepare";
import { oldestFirst, readSpoolFile, type SpoolFile } from "./spool-file";
import { readRecord } from "./spool-record";

/** What a spool file has for the log. */
export interface Spooled {
  path: string;
  observations: (PreparedObservation & { trailer: Trailer })[];
  /** From the TaskCreate hook. They are no observations in themselves. */
  taskSnapshots: string[];
  unreadable?: boolean;
}

/** A file with no trailer is given up on once its writer has gone, or after a hook's longest timeout. */
export const GRACE_MS = { writerGone: 2000, anyway: 600_000 };

interface Job {
  home: HomePaths;
  names: readonly string[];
  /** By path, the files that have broken the ingest. They are read as rejected, or they would stop every drain. */
  faults: Map<string, string>;
}

export const faultOf = (error: unknown) => `hookscope could not store it (${oneLine(messageOf(error))})`;

/** Reads those of these files that are complete, oldest first. */
export const readSpool = ({ home, names, faults }: Job) =>
  loadsOf(home, function* (isMetadataOnly) {
    for (const file of oldestFirst(home.spool, names)) {
      let spooled: Spooled | undefined;
      try {
        spooled = read(file, isMetadataOnly(), faults.get(file.path));
      } catch (error) {
        spooled = read(file, isMetadataOnly(), faultOf(error));
      }
      if (spooled) yield spooled;
    }
  });

function read(file: SpoolFile, metadataOnly: boolean, fault?: string): Spooled | undefined {
  const content = readSpoolFile(file);
  if (!content) return undefined;
  const { records, unfinished, unreadable } = content;
  const at = new Date(Number(file.writtenNs / 1_000_000n));
  if (unfinished) {
    if (mayBeFinished(file, Date.now() - at.getTime())) return undefined;
    records.push(unfinished);
  }

  const spooled: Spooled = { path: file.path, observations: [], taskSnapshots: [], unreadable };
  for (const [index, record] of records.entries()) {
    const { trailer } = record;
    record.fault ??= fault;
    if (trailer.type === "tasks" && !record.fault) spooled.taskSnapshots.push(record.body.toString());
    else {
      const { source, sessionId, agentId, kind, data } = readRecord(record);
      // The same whenever this file is read, so a drain that dies before removing it doubles nothing.
      const position = `${file.writtenNs}:${file.pid}.${file.nth}:${index}`;
      const prepared = prepareObservation(
        { source, position, sessionId, agentId, at, kind, data },
        metadataOnly,
      );
      spooled.observations.push(Object.assign(prepared, { trailer }));
    }
  }
  return spooled;
}

/** An age below zero means that the clock has been set back, which says nothing against a writer that runs. */
const mayBeFinished = ({ pid }: SpoolFile, age: number) =>
  readProcess(pid) ? age < GRACE_MS.anyway : Math.abs(age) < GRACE_MS.writerGone;
