import { isObject } from "@/lib/text/json";
import { cues, reference, secretName, secretPatterns } from "./redact-patterns";

const REDACTED = "[redacted]";

const secretField = new RegExp(`(?:${secretName}|^authorization|^(?:set-)?cookie)$`, "i");
const standIn = new RegExp(`^(?:(?:Bearer|Basic) )?(?:${reference}|$)`);

export function redactText(text: string): string {
  if (!cues.some((cue) => cue.test(text))) return text;
  try {
    return secretPatterns.reduce((rest, pattern) => rest.replace(pattern, `$1${REDACTED}`), text);
  } catch {
    // What looks like a secret runs on for megabytes, and has overflowed the engine's stack.
    return REDACTED;
  }
}

/** A JSON value with its secrets replaced. Only strings change, so it keeps its type. */
export const redact = <T>(value: T): T => redactValue(value, false, 0) as T;

/** JSON can nest deeper than the stack. Nothing real comes near this. */
const MAX_DEPTH = 500;

function redactValue(value: unknown, secret: boolean, depth: number): unknown {
  if (typeof value === "string") return secret && !standIn.test(value) ? REDACTED : redactText(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return REDACTED;
  if (!isObject(value)) {
    return (value as unknown[]).map((item, i, items) =>
      redactValue(item, secret || isSecretFlag(items[i - 1]), depth + 1),
    );
  }
  const copy = { ...value };
  for (const key in value) {
    const secret = isSecretName(key === "value" ? value.name : key);
    copy[key] = redactValue(value[key], secret, depth + 1);
    const redactedKey = redactText(key);
    if (redactedKey !== key) {
      copy[redactedKey] = copy[key];
      delete copy[key];
    }
  }
  return copy;
}

/** As in `{ name: "API_KEY", value: "…" }`. */
const isSecretName = (name: unknown) => typeof name === "string" && secretField.test(name);

/** As in the arguments `["--token", "…"]`. */
const isSecretFlag = (item: unknown) =>
  typeof item === "string" && /^--(?!no-)[\w-]{1,64}$/.test(item) && secretField.test(item);
