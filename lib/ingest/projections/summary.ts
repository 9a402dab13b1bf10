import type { Summary } from "@/domain/events/event";
import { searchableText } from "@/domain/events/search";
import { indexable } from "@/domain/text/words";
import { digest } from "./digest";

export const indexedWords = (kind: string, data: Record<string, unknown>) =>
  indexable(searchableText(kind, data));

export const summarize = (kind: string, data: Record<string, unknown>): Summary => ({
  digest: digest(kind, data),
  words: indexedWords(kind, data),
});
