import { WITHHELD } from "@/domain/cleanup/retention";
import { isObject } from "@/domain/text/json";

/* The terms in which a kind says what metadata-only mode keeps. A second pass must change nothing. */

/** Returns what is kept of a value, or undefined for nothing. */
export type Filter = (value: unknown) => unknown;

/** An allow-list: a field that is not named is dropped. So every required field must be. */
export type Fields<Data> = { [Field in keyof Data]: Filter };

/** For what hookscope itself has put together from paths, processes and settings. */
export const whole: Filter = (value) => value;

/** Anything but an object or an array, in which content could hide. */
export const kept: Filter = (value) => (typeof value === "object" && value !== null ? undefined : value);

/** A field that a later client fills with a sentence is no longer safe. */
export const oneWord: Filter = (value) =>
  typeof value === "string" && /^\S{0,200}$/.test(value) ? value : undefined;

export const replacedBy =
  (text: string): Filter =>
  (value) =>
    typeof value === "string" ? text : kept(value);

export const withheld = replacedBy(WITHHELD);

export const each =
  (filter: Filter): Filter =>
  (value) =>
    Array.isArray(value) ? value.map(filter) : undefined;

export const fields =
  (filters: Record<string, Filter>): Filter =>
  (value) => {
    if (!isObject(value)) return undefined;
    const entries = Object.entries(filters).map(([name, filter]) => [name, filter(value[name])]);
    return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
  };

export const noFields = fields({});
