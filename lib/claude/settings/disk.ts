import { join } from "node:path";
import { isObject, parseJson } from "@/domain/text/json";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";

/** Reads files, and remembers every path that it tried, so that a scan knows what to watch. */
export function createDisk() {
  const tried = new Set<string>();
  function noted(path: string): string {
    tried.add(path);
    return path;
  }
  const text = (file: string) => textOf(noted(file));

  return {
    tried,
    text,
    has: (path: string) => statOf(noted(path)) !== undefined,
    object: (file: string) => objectOf(parseJson(text(file) ?? "").value),
    children: (folder: string) =>
      entriesOf(noted(folder))
        .flatMap(({ name }) => (name.startsWith(".") ? [] : join(folder, name)))
        .sort(),
  };
}

export type Disk = ReturnType<typeof createDisk>;

export const objectOf = (value: unknown) => (isObject(value) ? value : {});

/** Of a field that holds one path or several. */
export const stringsOf = (value: unknown) => [value].flat().filter((item) => typeof item === "string");
