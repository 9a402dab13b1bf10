import type { Finding } from "./finding";

/** What the inbox is filtered by. */
export const facets = ["status", "kind", "project"] as const;

export type Facet = (typeof facets)[number];

/** Findings that have one of the values in each list. An empty list is no filter. */
export type FacetFilter = { [Name in Facet]?: readonly Finding[Name][] };

/** For each value, how many findings it would show under the other facets' filters. */
export type FacetCounts = Record<Facet, { value: string; count: number }[]>;
