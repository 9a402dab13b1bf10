import { findBodies } from "./bodies";
import { findColumnValues } from "./columns";
import { findQuotedFileValues } from "./file-values";
import { findNamedValues } from "./named-values";
import { findPrivateKeys } from "./private-keys";
import type { Span } from "./spans";
import { findBySyntax } from "./syntaxes";
import { findVendorTokens } from "./vendors";

/** Of two that find the same span, the earlier says what stands in its place. */
const finders = [
  findNamedValues,
  findBodies,
  findPrivateKeys,
  findVendorTokens,
  findBySyntax,
  findQuotedFileValues,
  findColumnValues,
];

/** As long as `pw=1234`. */
const SHORTEST = 6;

/** Every payload repeats the ids and paths of the one before it. Only texts with no secret are remembered. */
const harmless = new Set<string>();
const REMEMBERED = { texts: 2000, length: 400 };

/** What must go from any text, wherever it is from. */
export function findInText(text: string): Span[] {
  const isShort = text.length <= REMEMBERED.length;
  if (text.length < SHORTEST || (isShort && harmless.has(text))) return [];
  try {
    let spans: Span[] = [];
    for (const find of finders) spans = spans.concat(find(text));
    if (harmless.size === REMEMBERED.texts) harmless.clear();
    if (isShort && spans.length === 0) harmless.add(text);
    return spans;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // What looks like a secret runs on for megabytes, and has overflowed the engine's stack.
    return [{ start: 0, end: text.length }];
  }
}
