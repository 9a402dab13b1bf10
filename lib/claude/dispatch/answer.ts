import type { Dropped, HookRun } from "@/domain/hooks/run";
import { isObject, parseJson, placeOf } from "@/domain/text/json";
import { featuresOf, type Has } from "./client";
import { traitsOf } from "./events";
import { exitCounts, rejectionOf, strayFieldOf } from "./shape";

type Answer = Record<string, unknown>;

export interface HookResult {
  event: string;
  exitCode?: number;
  stdout?: string;
}

/** `passed` is silence or plain text; `answered` is JSON that lets the session go on. */
export type Reading =
  | { treatment: "passed" | "answered" | "blocked" | "failed"; dropped?: undefined }
  | { treatment: "ignored"; dropped: Dropped };

/** How the client treats what a hook left behind. It obeys JSON whatever the exit code. */
export function readAnswer(
  { event, exitCode = 0, stdout = "" }: HookResult,
  clientVersion?: string,
): Reading {
  const has = featuresOf(clientVersion);
  const answer = objectIn(stdout.trim());
  if (exitCode === 2 && exitCounts(event, answer, has)) return { treatment: "blocked" };
  if (!answer && exitCode !== 0) return { treatment: "failed" };

  const fault = answer ? shapeFault(answer, event, has) : textFault(stdout, event);
  if (fault) return { treatment: "ignored", dropped: { decision: decisionIn(stdout), ...fault } };
  return { treatment: !answer ? "passed" : refuses(answer) ? "blocked" : "answered" };
}

/** The run of a hook that was seen to end by itself. */
export function runOfResult(result: HookResult & Partial<HookRun>, clientVersion?: string): HookRun {
  const { treatment, dropped } = readAnswer(result, clientVersion);
  const outcome = treatment === "blocked" ? "blocked" : treatment === "failed" ? "error" : "success";
  return { ...result, dropped, outcome };
}

function objectIn(text: string): Answer | undefined {
  const value = text.startsWith("{") && parseJson(text).value;
  return isObject(value) ? value : undefined;
}

const refuses = ({ decision, hookSpecificOutput: specific }: Answer) =>
  decision === "block" ||
  (isObject(specific) &&
    (specific.permissionDecision === "deny" ||
      (isObject(specific.decision) && specific.decision.behavior === "deny")));

/** Read from the text, since what is dropped often does not parse. */
export function decisionIn(text: string): string | undefined {
  const [, word] =
    /\b(?:permissionDecision|decision|behavior)\W{1,6}(deny|block|ask|allow|approve|defer)\b/.exec(text) ??
    [];
  if (word) return word;
  if (/\bcontinue\W{1,6}false\b/i.test(text)) return "stop";
  if (/\bupdatedInput\b/.test(text)) return "changed input";
  if (/\badditionalContext\b/.test(text)) return "added context";
  return /\bsystemMessage\b/.test(text) ? "message" : undefined;
}

function shapeFault(answer: Answer, event: string, has: Has): Dropped | undefined {
  const rejection = rejectionOf(answer, event, has);
  if (rejection) return { cause: "misshapen", field: rejection.field, reason: rejection.reason };
  const field = strayFieldOf(answer);
  return field ? { cause: "misshapen", field, reason: `"${field}" outside "hookSpecificOutput"` } : undefined;
}

/** A field of an answer with a value that it could have, however badly quoted. */
const ANSWER_FIELD =
  /\b(?:hookSpecificOutput["']?\s*:\s*\{|(?:permissionD|d)ecision["']?\s*:\s*["']?(?:deny|block|ask|allow|approve)\b|continue["']\s*:\s*false|systemMessage["']\s*:)/;

/** Here plain text is for the model, and may well quote some JSON. */
const takesProse = (event: string) => traitsOf(event)?.context === "text";

/** Why output that is not one JSON object was meant to be. Undefined for plain text, with braces or without. */
function textFault(stdout: string, event: string): Dropped | undefined {
  const [start, end] = [stdout.search(/\S/), stdout.trimEnd().length];
  const spans = bracesIn(stdout);
  const [first] = spans;
  // With this first line a hook sends itself to the background, and answers later.
  if (!first || objectIn(first.text)?.async === true) return undefined;

  const opensLine = ({ from }: Span) => /(?:^|[\n}])[ \t]*$/.test(stdout.slice(Math.max(0, from - 80), from));
  const endsLine = ({ to }: Span) => /^[ \t\r]*(?:$|[\n{])/.test(stdout.slice(to, to + 80));
  const standsApart = (span: Span) =>
    span.from === start ||
    (takesProse(event)
      ? opensLine(span) && span.to >= end
      : span.to >= end || (opensLine(span) && endsLine(span)));
  const meant = spans.find((span) => ANSWER_FIELD.test(span.text) && standsApart(span));

  if (first.from === start && !objectIn(first.text) && (first.to >= end || /^\{\s*["']/.test(first.text))) {
    const { fault } = parseJson(stdout);
    return fault && { ...fault, cause: "malformed" };
  }
  if (!meant) return undefined;
  const second = first.from === start ? spans[1] : undefined;
  if (second && objectIn(second.text))
    return { cause: "several", reason: "more than one JSON document", ...placeOf(stdout, second.from) };
  return meant.from === start
    ? { cause: "noise", reason: "text after the JSON", ...placeOf(stdout, meant.to) }
    : { cause: "noise", reason: "text before the JSON", ...placeOf(stdout, start) };
}

interface Span {
  from: number;
  to: number;
  text: string;
}

/** The outermost pairs of braces. One that never closes runs to the end. */
export function bracesIn(text: string): Span[] {
  const spans: Span[] = [];
  const close = (to: number) => spans.push({ from, to, text: text.slice(from, to) });
  let [from, depth, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === "\\") at++;
    else if (quoted) quoted = character !== '"' && character !== "\n";
    else if (character === '"') quoted = depth > 0;
    else if (character === "{" && depth++ === 0) from = at;
    else if (character === "}" && depth > 0 && --depth === 0) close(at + 1);
  }
  if (depth > 0) close(text.length);
  return spans;
}
