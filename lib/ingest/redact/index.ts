import { isDeeperThan, isObject } from "@/domain/text/json";
import { labelOfField } from "./bodies";
import { certaintyOf, isUpperCase } from "./names";
import type { Origin } from "./secret-files";
import { REDACTED, replaceSpans, replaceSpansAcross, type Span } from "./spans";
import { findInText } from "./text";
import { findInBrokenCall, findInField, originOfCall } from "./tool-calls";
import { isSecretValue, looksGenerated } from "./values";
import { isWording } from "./wording";

export { REDACTED };

/** Raise it when the rules come to find more. What is stored is then redacted again, once. */
export const RULES_VERSION = 2;

/** JSON can nest deeper than the stack. Nothing real comes near this. */
const MAX_DEPTH = 500;
const MAX_PASSES = 6;

/** Where in a value the walk stands. */
interface Place {
  field: string;
  /** The name that the value goes under, which in `{ name, value }` is not its field's. */
  name: string;
  depth: number;
  origin: Origin | undefined;
  /** The secrets that have been found anywhere in the value, to be known again where nothing else tells them. */
  found: Set<string>;
  /** The words of a secret file's values, to be known again outside the call, as in a hook's answer to it. */
  fileWords: Set<string>;
}

/**
 * A JSON value, as a whole, without its secrets and its bodies in base64. What has neither is returned as it
 * is, and a second call changes nothing: it is walked until a walk finds no more.
 */
export function redact<Value>(value: Value): Value {
  const top: Place = {
    field: "",
    name: "",
    depth: 0,
    origin: undefined,
    found: new Set(),
    fileWords: new Set(),
  };
  let current: unknown = value;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = redactValue(current, top);
    if (Object.is(next, current)) break;
    current = next;
  }
  return current as Value;
}

function redactValue(value: unknown, place: Place): unknown {
  if (typeof value === "string") return redactString(value, place);
  if (typeof value === "number")
    return /pass(?:word|code)$/i.test(place.name) && value > 999 ? REDACTED : value;
  if (typeof value !== "object" || value === null) return value;
  if (place.depth > MAX_DEPTH) return REDACTED;
  return isObject(value) ? redactObject(value, place) : redactList(value as unknown[], place);
}

function redactObject(object: Record<string, unknown>, outer: Place) {
  const origin = originOfCall(object) ?? outer.origin;
  let copy: Record<string, unknown> | undefined;
  for (const field in object) {
    const place = {
      field,
      name: outer.name === SECRET_DATA ? SECRET_DATA : nameOf(object, field),
      depth: outer.depth + 1,
      origin,
      found: outer.found,
      fileWords: outer.fileWords,
    };
    const value = labelOfField(object, field) ?? redactValue(object[field], place);
    const key = field.length < 16 ? field : replaceSpans(field, findInText(field));
    if (Object.is(value, object[field]) && key === field) continue;
    copy ??= { ...object };
    if (key !== field) delete copy[field];
    copy[key] = value;
  }
  return copy ?? object;
}

/** The name of all that is in a Kubernetes Secret, and of the private parts of a JSON web key. */
const SECRET_DATA = "secret data";

function nameOf(object: Record<string, unknown>, field: string): string {
  if (object.kind === "Secret" && (field === "data" || field === "stringData")) return SECRET_DATA;
  if (object.kty !== undefined && /^(?:[dpqk]|d[pq]|qi)$/.test(field)) return SECRET_DATA;
  if (field !== "value" && field !== "Value" && field !== "ParameterValue") return field;
  const name = object.name ?? object.Name ?? object.key ?? object.Key ?? object.ParameterKey;
  return typeof name === "string" ? name : field;
}

function redactList(list: unknown[], outer: Place): unknown[] {
  const place = { ...outer, depth: outer.depth + 1 };
  const redacted = !list.every((item) => typeof item === "string")
    ? list.map((item) => redactValue(item, place))
    : place.field === "lines" && list.every((line) => /^[ +\\-]/.test(line))
      ? redactHunk(list, place)
      : redactTogether(list, place).map((item) => redactString(item, place));
  return redacted.every((item, index) => Object.is(item, list[index])) ? list : redacted;
}

/** The lines of a text, or the arguments of a command. */
function redactTogether(texts: string[], place: Place): string[] {
  const areArguments = place.field !== "lines" && texts.some((text) => /^--?[a-z]/i.test(text));
  if (texts.length < 2 && place.field !== "lines") return texts;
  return replaceSpansAcross(texts, find(texts.join(areArguments ? " " : "\n"), place));
}

/** Each side of a diff is read by itself, so that a changed line follows the lines that it follows in its file. */
function redactHunk(hunk: string[], place: Place): string[] {
  const lines = hunk.map((line) => ({ mark: line.charAt(0), text: line.slice(1) }));
  const sides = ["-", "+"].map((changed) => {
    const side = lines.filter(({ mark }) => mark === " " || mark === changed);
    const texts = redactTogether(
      side.map(({ text }) => text),
      place,
    );
    return side
      .map((line, index) => ({ line, text: texts[index] ?? "" }))
      .filter(({ line, text }) => text !== line.text);
  });
  for (const { line, text } of sides.flat()) line.text = text;
  return lines.map(({ mark, text }) => mark + text);
}

const SECRET_HEADER = /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i;

function redactString(text: string, place: Place): string {
  const { name } = place;
  const certainty = SECRET_HEADER.test(name)
    ? "certain"
    : certaintyOf(name, { inEnvironment: isUpperCase(name) });
  if (certainty && isSecretValue(text, name, certainty)) {
    remember(text, place);
    return REDACTED;
  }
  const json = text.startsWith('{"') || text.startsWith("[{") ? redactJson(text, place) : undefined;
  if (json !== undefined) return json;
  const spans = find(text, place);
  return spans.length === 0 ? text : replaceSpans(text, spans);
}

/** JSON in a string, such as a hook's input. Undefined for a document, whose layout writing it again would lose. */
function redactJson(text: string, place: Place): string | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const spans = findInBrokenCall(text);
    return spans.length > 0 ? replaceSpans(text, spans) : undefined;
  }
  if (isDeeperThan(MAX_DEPTH - place.depth - 1, value)) return undefined;
  const isFileContent = place.origin && findInField(text, place.field, place.origin).length > 0;
  const isPayload = isObject(value) && "hook_event_name" in value;
  if (!isPayload && (isFileContent || /^\S*"\s*:\s|\n./.test(text.slice(0, 200)))) return undefined;
  const redacted = redactValue(value, { ...place, field: "", name: "", depth: place.depth + 1 });
  return redacted === value ? text : JSON.stringify(redacted) + text.slice(text.trimEnd().length);
}

const WORD = /[\w+/!@#%^*~-]{8}[\w+/!@#%^*~-]*/g;
/** What a session is known by stays, even if a variable called `TOKEN` holds it too. */
const IDENTIFYING = /(?:^|_)(?:id|path|cwd|file|key)$|[a-z](?:Id|Path)$/;

function find(text: string, place: Place): Span[] {
  const { field, origin, found, fileWords } = place;
  const spans = findInText(text).filter((span) => !isWording(text, span, field));
  for (const { start, end, label } of spans) if (!label) remember(text.slice(start, end), place);
  const inFile = origin ? findInField(text, field, origin) : [];
  for (const { start, end } of inFile)
    for (const [word] of text.slice(start, end).matchAll(WORD)) fileWords.add(word);

  const knowsSome = found.size > 0 || (!origin && fileWords.size > 0);
  if (!knowsSome || IDENTIFYING.test(field)) return inFile.length === 0 ? spans : [...spans, ...inFile];
  const again = [...text.matchAll(WORD)].filter(
    ([word]) => found.has(word) || (!origin && fileWords.has(word)),
  );
  return [
    ...spans,
    ...inFile,
    ...again.map(({ 0: word, index }) => ({ start: index, end: index + word.length })),
  ];
}

function remember(secret: string, { found }: Place): void {
  if (secret.length < 1000 && looksGenerated(secret)) found.add(secret.replace(/={1,2}$/, ""));
}
