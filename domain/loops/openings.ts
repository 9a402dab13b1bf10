import type { EventRow } from "@/domain/events/event";

export const loopWords = ["loop", "ralph", "iterat", "repeat", "until"];

/** An index in db/schema/events.ts is made of these, so to change them is to change the database's format. */
export const openingWords = [...loopWords, ".local.md", "state."];

/** An event that may have started a loop: a slash command, a skill, or a call that has to do with a loop's files. */
export function isOpening({ kind, tool, label }: EventRow): boolean {
  if (kind === "UserPromptSubmit") return label.startsWith("/");
  if (kind !== "PreToolUse") return false;
  const hasWord = openingWords.some((word) => label.toLowerCase().includes(word));
  return tool === "Skill" || ((tool === "Bash" || tool === "Write") && hasWord);
}
