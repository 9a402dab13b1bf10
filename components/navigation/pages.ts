import {
  createLoader,
  createSerializer,
  type ParserMap,
  parseAsBoolean,
  parseAsNativeArrayOf,
  parseAsStringLiteral,
  type SearchParams,
} from "nuqs/server";
import { leftoverKinds } from "@/domain/cleanup/leftover";
import { searchKindNames } from "@/domain/events/search";
import { findingStatuses } from "@/domain/findings/finding";
import { hookOrders } from "@/domain/hooks/report";
import { parseAsCursor, parseAsDay, parseAsFilter, parseAsPage, parseAsText } from "./parsers";

export interface SearchProps {
  searchParams: Promise<SearchParams>;
}

/** A page's URL parameters, declared once for reading them and for linking to it. */
function definePage<Params extends ParserMap>(path: string, params: Params) {
  const [load, serialize] = [createLoader(params), createSerializer(params)];
  return {
    params,
    load: ({ searchParams }: SearchProps) => load(searchParams),
    href: (values: Parameters<typeof serialize>[1] = {}) => serialize(path, values),
  };
}

export const sessionsPage = definePage("/sessions", {
  q: parseAsFilter,
  state: parseAsStringLiteral(["live", "over"]),
  cursor: parseAsCursor,
});

export const findingsPage = definePage("/findings", {
  status: parseAsNativeArrayOf(parseAsStringLiteral(findingStatuses)),
  kind: parseAsNativeArrayOf(parseAsText),
  project: parseAsNativeArrayOf(parseAsText),
  page: parseAsPage,
});

export const interferencePage = definePage("/interference", {
  project: parseAsText,
  finding: parseAsText,
  /** The reader asked for another finding, which gave way to this one. */
  replaced: parseAsBoolean.withDefault(false),
  status: parseAsStringLiteral(findingStatuses),
  page: parseAsPage,
});

export const tasksPage = definePage("/tasks", { page: parseAsPage });

/** Whose hooks a page is about. With neither, it is the project that is first in the list. */
const hooksScope = { project: parseAsText, all: parseAsBoolean.withDefault(false) };

export const hooksPage = definePage("/hooks", {
  ...hooksScope,
  sort: parseAsStringLiteral(hookOrders),
  /** Whether groups show only their totals, and the groups that do otherwise. */
  totals: parseAsBoolean.withDefault(false),
  except: parseAsNativeArrayOf(parseAsText),
  /** The one hook whose failures are listed, and where their page begins. */
  hook: parseAsText,
  before: parseAsCursor,
  cursor: parseAsCursor,
  /** An imagined call. */
  event: parseAsText,
  tool: parseAsText,
  input: parseAsText,
});

export const contextPage = definePage("/hooks/context", {
  ...hooksScope,
  session: parseAsText,
  hook: parseAsText,
  page: parseAsPage,
});

export const cleanupPage = definePage("/cleanup", {
  kind: parseAsStringLiteral(leftoverKinds),
  leftovers: parseAsPage,
  kept: parseAsPage,
  trash: parseAsPage,
});

export const searchPage = definePage("/search", {
  q: parseAsText,
  project: parseAsNativeArrayOf(parseAsText),
  kind: parseAsNativeArrayOf(parseAsStringLiteral(searchKindNames)),
  /** The first and the last day. */
  from: parseAsDay,
  to: parseAsDay,
  /** The one session whose results are listed. */
  session: parseAsText,
  page: parseAsPage,
});
