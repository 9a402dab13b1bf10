import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { formatList } from "@/domain/text/format";
import { attempt } from "@/lib/platform/files";
import { contentOf, findLoopFiles } from "./state";

/** A state file that a hook, whose script is `source`, reads and cannot make sense of. */
export function damagedStateOf(source: string, folder: string): { path: string; damage: string } | undefined {
  for (const { path, damage: plain } of findLoopFiles(folder)) {
    const [stem = ""] = basename(path).split(".");
    const damage = source.includes(stem) && (plain ?? damageTo(source, path));
    if (damage) return { path, damage };
  }
}

/** What we read past, and `sed` and `grep` do not. */
function damageTo(source: string, path: string): string | undefined {
  const text = attempt(() => readFileSync(path, "utf8"));
  if (text === undefined || path.endsWith(".json")) return undefined;
  if (text.startsWith("\uFEFF")) return "it begins with a byte order mark (BOM)";
  if (text.startsWith("---\r")) return "it has Windows line endings (CRLF)";

  const { fields, prompt } = contentOf(path, text);
  const sought = Array.from(source.matchAll(/\^(\w+):(?!.*\|\|)/g), ([, field = ""]) => field);
  const missing = [...new Set(sought)].filter((field) => !(field in fields));
  if (missing.length > 0) return `it has no line for ${formatList(missing)}`;
  return prompt ? undefined : "it has no prompt";
}
