import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { clientHas } from "@/lib/claude/versions";
import { entriesOf, textOf } from "@/lib/platform/files";

/** More tasks than a client that counts in memory will ever make. */
const LEAP = 1000n;

export type IdScheme = "next" | "named" | "leap";

/**
 * No one scheme is tidy everywhere: an old client overwrites the next number, and a current one lists no name.
 * A leap suits both, and so is for a client that is not known, and for a list that others may share with an old one.
 */
export function idSchemeFor(version: string | null, { shared }: { shared: boolean }): IdScheme {
  if (version === null) return "leap";
  if (clientHas(version, "task-ids-from-folder")) return "next";
  return shared ? "leap" : "named";
}

/** Call it under the list's lock. */
export function newTaskId(folder: string, scheme: IdScheme): string {
  if (scheme === "named") return `hook-${randomBytes(3).toString("hex")}`;
  return String(highestNumber(folder) + (scheme === "leap" ? LEAP : 1n));
}

/** As the client counts: the leading digits of any name, and the mark that it leaves when it deletes tasks. */
function highestNumber(folder: string): bigint {
  const names = entriesOf(folder).flatMap(({ name }) => (name.endsWith(".json") ? name : []));
  let highest = 0n;
  for (const text of [...names, textOf(join(folder, ".highwatermark")) ?? ""]) {
    const number = BigInt(/^\s*\d+/.exec(text)?.[0] ?? 0);
    if (number > highest) highest = number;
  }
  return highest;
}
