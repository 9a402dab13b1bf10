export type Query = Record<string, string | number | undefined>;

/** A page's address, with only those parameters that have a value. */
export function hrefOf(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
