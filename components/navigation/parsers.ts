import { createParser } from "nuqs/server";

/* A value that makes no sense counts as absent. */

const parseAsMatch = (pattern: RegExp) =>
  createParser({ parse: (text) => (pattern.test(text) ? text : null), serialize: String });

export const parseAsText = parseAsMatch(/./s);

export const LONGEST_FILTER = 200;
export const parseAsFilter = parseAsMatch(new RegExp(`^.{1,${LONGEST_FILTER}}$`, "s"));

/** Where the next page of a list begins. */
export const parseAsCursor = parseAsMatch(/^\d+_./);

/** A whole number from 1. */
export const parseAsOrdinal = createParser({
  parse: (text) => (/^[1-9]\d{0,14}$/.test(text) ? Number(text) : null),
  serialize: String,
});

export const parseAsPage = parseAsOrdinal.withDefault(1);

export const parseAsDay = createParser({
  parse: (text) => (/^\d{4}-\d\d-\d\d$/.test(text) && Date.parse(text) >= 0 ? text : null),
  serialize: String,
});
