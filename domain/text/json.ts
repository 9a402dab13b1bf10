import { type ParseError, printParseErrorCode, visit } from "jsonc-parser";

export interface JsonFault {
  reason: string;
  line: number;
  column: number;
}

export type ParsedJson = { value: unknown; fault?: undefined } | { value?: undefined; fault: JsonFault };

/** Strict JSON, with the place of the first fault: the engine's own message has none on Node 20. */
export function parseJson(text: string): ParsedJson {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return { fault: findFault(text) };
  }
}

export const describeFault = ({ reason, line, column }: JsonFault) =>
  `${reason} at line ${line}, column ${column}`;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Deeper than any tool's input, and shallow enough for everything that recurses over it. */
export const MAX_DEPTH = 200;

export const isDeeperThan = (depth: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth === 0 || Object.values(value).some((child) => isDeeperThan(depth - 1, child)));

export function placeOf(text: string, offset: number) {
  const before = text.slice(0, offset);
  return { line: before.split("\n").length, column: offset - before.lastIndexOf("\n") };
}

const reasons: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: "unexpected text",
  InvalidNumberFormat: "a malformed number",
  PropertyNameExpected: "a missing property name",
  ValueExpected: "a missing value",
  ColonExpected: "a missing colon",
  CommaExpected: "a missing comma",
  CloseBraceExpected: "a missing closing brace",
  CloseBracketExpected: "a missing closing bracket",
  EndOfFileExpected: "more text after the JSON",
  InvalidCommentToken: "a comment",
  UnexpectedEndOfComment: "a comment",
  UnexpectedEndOfString: "an unclosed string",
  UnexpectedEndOfNumber: "a malformed number",
  InvalidUnicode: "a malformed \\u escape",
  InvalidEscapeCharacter: "an invalid escape",
  InvalidCharacter: "a control character in a string",
  "<unknown ParseErrorCode>": "malformed JSON",
};

function findFault(text: string): JsonFault {
  if (text.trim() === "") return { reason: "empty input", line: 1, column: 1 };
  if (text.startsWith("\uFEFF")) return { reason: "a byte order mark (BOM)", line: 1, column: 1 };

  let first: ParseError | undefined;
  function onError(error: ParseError["error"], offset: number, length: number): never {
    first = { error, offset, length };
    throw first;
  }
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The first fault ends the reading. So does nesting that is deep enough to overflow the stack.
  }
  if (!first) return { reason: "malformed JSON", line: 1, column: 1 };

  const before = text.slice(0, first.offset).trimEnd();
  if (before.endsWith(",") && /[}\]]/.test(text.charAt(first.offset))) {
    return { reason: "a trailing comma", ...placeOf(text, before.length - 1) };
  }
  return { reason: reasons[printParseErrorCode(first.error)], ...placeOf(text, first.offset) };
}
