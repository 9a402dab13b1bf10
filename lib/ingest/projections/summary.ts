import type { Summary } from "@/domain/events/event";
import { digestOf, searchTextOf } from "@/domain/kinds";
import { indexable } from "@/domain/text/words";

export const indexedWords = (kind: string, data: Record<string, unknown>) =>
  indexable(searchTextOf(kind, data));

export const summarize = (kind: string, data: Record<string, unknown>): Summary => ({
  digest: digestOf(kind, data),
  words: indexedWords(kind, data),
});
