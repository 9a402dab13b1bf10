import { groupBy, unique } from "@/domain/collections";
import { baseName } from "@/domain/text/format";
import { IMPORTED, isImported } from "./session";

/** By path, the names of those projects whose folder's name is not theirs alone. */
export type Namesakes = ReadonlyMap<string, string>;

/** Where a project is, or was on the machine that it was imported from. */
export const folderOf = (path: string) => (isImported(path) ? path.slice(IMPORTED.length) : path);

/** Each is named by the shortest end of its path that no other has. */
export function namesakesAmong(paths: Iterable<string>): Namesakes {
  const names = new Map<string, string>();
  function tellApart(folders: string[], depth: number): void {
    for (const [end, alike] of groupBy(folders, (folder) => folder.split("/").slice(-depth).join("/"))) {
      if (alike.length > 1) tellApart(alike, depth + 1);
      else if (depth > 1) names.set(alike[0], end);
    }
  }
  tellApart(unique(Array.from(paths, folderOf)), 1);
  return names;
}

export function projectName(path: string, namesakes: Namesakes): string {
  const folder = folderOf(path);
  const name = namesakes.get(folder) ?? baseName(folder);
  return isImported(path) ? `${name} (imported)`.trim() : name;
}
