import type { Span } from "./spans";
import { looksGenerated } from "./values";

/*
 * A task is written in sentences, and `task restore` writes it again from the log. There the word after
 * "secret:" is the rest of a sentence, where in a file or a command it would be a value.
 */

const FIELDS = "(?:task_)?(?:subject|description)|activeForm";
const PROSE_FIELD = new RegExp(`^(?:${FIELDS})$`);
/** A task that the client rejects is kept as the text of its file. */
const WITHIN_PROSE_FIELD = new RegExp(String.raw`"(?:${FIELDS})": ?"(?:[^"\\]|\\.)*$`);
const LOOK_BACK = 4000;

const WORD = String.raw`(?:\p{L}[\p{Ll}\p{Lo}'’]{0,13}|\p{Lu}{2,6})`;
const TICKET_OR_DATE = String.raw`(?:#|[A-Z]{2,6}-)\d{1,6}|\d{4}-\d\d-\d\d`;
const WORDING = new RegExp(`^(?:${WORD}(?:[-/]${WORD}){0,2}|${TICKET_OR_DATE})[.:!?]?$`, "u");

/** Whether what was taken for a secret is an ordinary word of a sentence. */
export function isWording(text: string, { start, end }: Span, field: string): boolean {
  if (text[start - 1] !== " ") return false;
  const value = text.slice(start, end);
  if (!WORDING.test(value) || looksGenerated(value.replace(/\d/g, ""))) return false;
  return (
    PROSE_FIELD.test(field) || WITHIN_PROSE_FIELD.test(text.slice(Math.max(0, start - LOOK_BACK), start))
  );
}
