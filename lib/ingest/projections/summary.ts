import type { Summary } from "@/lib/events/event";
import { searchableText } from "@/lib/events/search";
import { indexable } from "@/lib/text/words";
import { digest } from "./digest";

export const indexedWords = (kind: string, data: Record<string, unknown>) =>
  indexable(searchableText(kind, data));

export const summarize = (kind: string, data: Record<string, unknown>): Summary => ({
  digest: digest(kind, data),
  words: indexedWords(kind, data),
});
