/** Asks one of the console's own routes. */
export async function fetchJson<Answer>(
  path: string,
  params: Record<string, string | number>,
  signal: AbortSignal,
  reviver?: (key: string, value: unknown) => unknown,
): Promise<Answer> {
  const query = new URLSearchParams(Object.entries(params).map(([name, value]) => [name, String(value)]));
  const response = await fetch(`${path}?${query}`, { signal });
  if (!response.ok) throw new Error(`The console answered ${response.status}.`);
  return JSON.parse(await response.text(), reviver);
}
