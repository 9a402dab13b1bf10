import { join } from "node:path";
import { unique } from "@/domain/collections";
import type { StateFile } from "@/domain/loops/guard";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";
import {
  contentOf,
  findLoopFiles,
  formatOf,
  isOwnLoopFile,
  isSwitchedOff,
  MAX_BYTES,
  parseLoopFile,
  startOf,
} from "./state";
import { COUNTER, fieldName, isNamedLikeState, OWNER, PROMPT, STARTED, stateFolders } from "./state-shapes";

/** Every file that may be a plugin's loop, whether or not its format is known. hooks/guard.sh has the same shapes. */
export function findStateFiles(folder: string): StateFile[] {
  const dotFolders = namesIn(folder, stateFolders.dot);
  const places = [...dotFolders, ...namesIn(join(folder, ".claude"), stateFolders.inClaude)];
  const paths = [
    ...findLoopFiles(folder).map(({ path }) => path),
    ...namesIn(folder, /\.state\.md$/),
    ...namesIn(folder, /^\./).filter(isNamedLikeState),
    ...places.flatMap((place) => namesIn(place, /./)).filter(isNamedLikeState),
    ...dotFolders.flatMap((dot) => namesIn(join(dot, "state"), /\.(?:md|json)$/)),
  ];
  return unique(paths)
    .filter((path) => !isOwnLoopFile(path) && !path.endsWith("/settings.local.json"))
    .flatMap((path) => readStateFile(path) ?? []);
}

const namesIn = (parent: string, pattern: RegExp) =>
  entriesOf(parent).flatMap(({ name }) => (pattern.test(name) ? join(parent, name) : []));

const COUNTDOWN = /(?:remaining|left)$/;
const LIMIT = /^max|limit$|^total/;
const PROMISE = /promise$/;

function readStateFile(path: string): StateFile | undefined {
  const stat = statOf(path);
  const text = stat && stat.size <= MAX_BYTES ? textOf(path) : undefined;
  return stat && text !== undefined ? parseStateFile(path, text, stat.mtime) : undefined;
}

/** Undefined for a loop that has been switched off. */
export function parseStateFile(path: string, text: string, modifiedAt: Date): StateFile | undefined {
  const { fields, prompt: body, fault } = contentOf(path, text);
  const values = Object.entries(fields)
    .map(([key, value]) => ({
      key,
      name: fieldName(key),
      value: String(value).trim(),
    }))
    .filter(({ value }) => value !== "" && value !== "null");
  const entry = (names: RegExp, form = /./) =>
    values.find(({ name, value }) => names.test(name) && form.test(value));
  const field = (names: RegExp, form?: RegExp) => entry(names, form)?.value;

  const known = parseLoopFile(path, text, modifiedAt);
  const isOff = known ? isSwitchedOff(known) : field(/^active$/) === "false";
  if (isOff) return undefined;
  // A time with no zone could be hours out.
  const started = field(STARTED, /^\d{4}-.*(?:Z|[+-]\d\d:?\d\d)$/);
  const { key, value: counter } = entry(COUNTER, /^\d+$/) ?? {};
  const [left, limit] = [field(COUNTDOWN, /^\d+$/), field(LIMIT, /^[1-9]\d*$/)];
  const progress = counter === undefined ? null : Number(counter) * (counter === left ? -1 : 1);
  return {
    path,
    declaredOwner: known?.declaredOwner ?? field(OWNER) ?? null,
    prompt: known?.prompt ?? field(PROMPT) ?? (fault ? text.trim() : body),
    loopShaped: Boolean(known || counter || (started && field(/^active$/))),
    startedAt: started ? startOf(started, modifiedAt, Number(counter)) : null,
    modifiedAt,
    counter: formatOf(path)?.counter ?? key,
    progress: known?.iteration ?? progress,
    // A hook may count before it compares, or after.
    isNearLimit: Number(left) <= 1 || Number(known?.iteration ?? counter) + 1 >= Number(limit),
    promise: known?.completionPromise ?? field(PROMISE) ?? null,
    cue: known?.cue ?? null,
    terms: [STARTED, LIMIT, PROMISE, OWNER, /^active$/].map((names) => field(names)).join("\n"),
  };
}
