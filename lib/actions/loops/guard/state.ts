import {
  closeSync,
  fstatSync,
  ftruncateSync,
  futimesSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { parseStateFile } from "@/lib/claude/loops/state-files";
import type { StateVersion } from "./put-back-plan";

/** The state file at `path` as it is now, or as `copy` has it. */
export function readVersion(path: string, copy = path): StateVersion {
  const found = withFile(copy, "r", (fd) => ({ bytes: readFileSync(fd), modifiedAt: fstatSync(fd).mtime }));
  const text = new TextDecoder().decode(found?.bytes);
  const file = found && text.trim() ? parseStateFile(path, text, found.modifiedAt) : undefined;
  return { at: Date.now(), bytes: found?.bytes, file };
}

export const isSameVersion = ({ bytes: a }: StateVersion, { bytes: b }: StateVersion) =>
  a && b ? a.equals(b) : a === b;

/**
 * Makes the file `wanted`, if it is still `expected`. It compares and writes through one descriptor, so a file that
 * somebody removes or replaces at that moment takes our write with it.
 */
export function replaceVersion(path: string, expected: StateVersion, wanted: StateVersion): boolean {
  const { bytes, file } = wanted;
  if (!expected.bytes) mkdirSync(dirname(path), { recursive: true });
  const isReplaced = withFile(path, expected.bytes ? "r+" : "wx", (fd) => {
    if (expected.bytes && !readFileSync(fd).equals(expected.bytes)) return false;
    if (!bytes) {
      rmSync(path, { force: true });
      return true;
    }
    writeSync(fd, bytes, 0, bytes.length, 0);
    ftruncateSync(fd, bytes.length);
    // Where a file has no start time, this is how its owner is known.
    if (file) futimesSync(fd, file.modifiedAt, file.modifiedAt);
    return true;
  });
  return isReplaced ?? false;
}

/** Undefined if the file cannot be used in that way. */
function withFile<Result>(path: string, flags: string, use: (fd: number) => Result): Result | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, flags);
    return use(fd);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
