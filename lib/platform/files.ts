import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";

/*
 * The client and its plugins create and remove their files while we look, and some folders are not ours
 * to read. To an observer all of that means the same: nothing there.
 */

export function entriesOf(folder: string): Dirent[] {
  return attempt(() => (statOf(folder) ? readdirSync(folder, { withFileTypes: true }) : [])) ?? [];
}

export const statOf = (path: string): Stats | undefined =>
  attempt(() => statSync(path, { throwIfNoEntry: false }));

/** A file's text, less any BOM. Only of a regular file: reading a pipe would never end. */
export const textOf = (path: string): string | undefined =>
  statOf(path)?.isFile() ? attempt(() => new TextDecoder().decode(readFileSync(path))) : undefined;

export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
