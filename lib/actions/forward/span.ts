import { createHash } from "node:crypto";
import { redact } from "@/lib/ingest/redact";

export interface SpanRef {
  traceId: string;
  spanId: string;
  parentId?: string;
}

/** One that is null or undefined is left out. */
export type Attributes = Record<string, string | number | boolean | string[] | null | undefined>;

export interface Span extends SpanRef {
  name: string;
  /** In milliseconds since 1970. */
  start: number;
  end: number;
  /** The message of its error status. Zipkin shows no error without one. */
  error?: string;
  attributes: Attributes;
  links?: SpanRef[];
  droppedLinks?: number;
}

/** The ids of a span that is the root of its trace. */
export function rootRef(...parts: (string | number | null)[]): SpanRef {
  const hash = createHash("sha256").update(JSON.stringify(parts)).digest("hex");
  return { traceId: hash.slice(0, 32), spanId: hash.slice(32, 48) };
}

const MAX_TEXT = 4000;

/** Attributes that only `--content` sends: redacted once more, as an export is, and then cut to length. */
export const contentOf = (values: Record<string, unknown>): Attributes =>
  Object.fromEntries(
    Object.entries(redact(values)).map(([key, value]) => {
      const text = typeof value === "string" ? value : JSON.stringify(value ?? undefined);
      // The cut may split a character, and half of one is not the UTF-8 that protobuf demands.
      return [key, text ? Buffer.from(text.slice(0, MAX_TEXT)).toString() : undefined];
    }),
  );
