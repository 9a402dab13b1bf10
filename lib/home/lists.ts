import { existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type * as z from "zod";
import { parseJson } from "@/domain/text/json";

/* What must outlast the database is kept beside it as JSON Lines, so that a damaged line loses no other. */

export function readList<Item>(path: string, schema: z.ZodType<Item>): Item[] {
  if (!existsSync(path)) return [];
  const lines = new TextDecoder().decode(readFileSync(path)).split("\n").filter(Boolean);
  return lines.flatMap((line) => schema.safeParse(parseJson(line).value).data ?? []);
}

export function writeList(path: string, items: readonly unknown[]): void {
  writeFileAtomic.sync(path, items.map((item) => `${JSON.stringify(item)}\n`).join(""), { mode: 0o600 });
}
