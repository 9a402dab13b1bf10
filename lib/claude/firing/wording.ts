import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { fileNamedBy, type Surroundings, scriptOf } from "@/lib/claude/settings/hook-script";
import { statOf, textOf } from "@/lib/platform/files";

const LARGEST_SCRIPT = 1_000_000;
/** Fewer characters could stand in any script by chance. */
const TELLING_LENGTH = 8;
const PHRASE_WORDS = 3;

/** A hook's command, and the script that it runs as that is now. */
export function wordingOf(hook: HookDefinition, surroundings: Surroundings): string {
  const path = scriptOf(hook, surroundings)?.path ?? fileNamedBy(hook, surroundings);
  const isReadable = path && (statOf(path)?.size ?? 0) <= LARGEST_SCRIPT;
  return `${commandOfHook(hook)}\n${(isReadable && textOf(path)) || ""}`;
}

/** Whether `wording` has most of how `said` begins. The rest may have been filled in, like a file's name. */
export function holdsWords(wording: string, said: string): boolean {
  const words = said.slice(0, 200).trim().split(/\s+/);
  const phrases = words
    .slice(0, Math.max(1, words.length - PHRASE_WORDS + 1))
    .map((_, first) => words.slice(first, first + PHRASE_WORDS).join(" "))
    .filter(({ length }) => length >= TELLING_LENGTH);
  const held = phrases.filter((phrase) => wording.includes(phrase));
  return held.length > 0 && held.length * 2 >= phrases.length;
}
