import * as z from "zod";
import { Refusal } from "@/domain/errors";
import {
  headerSchema,
  INCIDENT_FORMAT,
  type IncidentLine,
  incidentLineSchema,
} from "@/domain/events/incident";
import { dataOf, isNote } from "@/domain/kinds";
import { describeFault, isDeeperThan, MAX_DEPTH, parseJson } from "@/domain/text/json";
import { type Lines, readNextLines } from "@/lib/ingest/reading/lines";
import { statOf } from "@/lib/platform/files";

const MAX_BYTES = 2_000_000_000;

/** The entries of an exported file. It throws at the first fault, and if the file has been cut short. */
export function* readIncident(path: string): Generator<IncidentLine> {
  const refuse = (cause: string) => new Refusal(`Cannot import ${path}: ${cause}.`);
  const stat = statOf(path);
  if (!stat?.isFile()) throw refuse("there is no such file");
  if (stat.size > MAX_BYTES) throw refuse("it is larger than 2 GB. Export fewer sessions at a time");

  let last: IncidentLine["type"] | "header" | undefined;
  for (const [number, line] of numberedLines(path)) {
    const { value, fault } = parseJson(line);
    if (last === undefined) {
      const header = headerSchema.safeParse(value).data;
      if (!header) break;
      if (header.format > INCIDENT_FORMAT) throw refuse("a newer hookscope wrote it. Upgrade this one");
      last = "header";
      continue;
    }
    if (fault) throw refuse(`it has ${describeFault({ ...fault, line: number })}. Export it again`);
    const entry = checked(value);
    if (typeof entry === "string") throw refuse(`on line ${number}, ${entry}. Export it again`);
    last = entry.type;
    yield entry;
  }
  if (last === undefined) throw refuse("it is not a file that `hookscope export` wrote");
  if (last !== "end") throw refuse("it has been cut short. Export it again");
}

/** The entry, or what is wrong with it. */
function checked(value: unknown): IncidentLine | string {
  // An event's data lies two levels down.
  if (isDeeperThan(MAX_DEPTH + 2, value)) return "the JSON is nested too deeply";
  try {
    const entry = incidentLineSchema.parse(value);
    if (entry.type !== "event") return entry;
    dataOf(entry.event.kind, entry.event.data);
    return isNote(entry.event.kind) ? `${entry.event.kind} is not a kind of event` : entry;
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    return `${error.issues[0]?.path.join(".") || "the entry"} is missing or invalid`;
  }
}

function* numberedLines(path: string): Generator<[number, string]> {
  let first = 1;
  for (let next: Lines | undefined; !next?.atEnd; ) {
    next = readNextLines(path, next);
    for (const [index, line] of next.lines.entries()) {
      if (line.trim() !== "") yield [first + index, line.trim()];
    }
    first += next.lines.length - 1;
  }
}
