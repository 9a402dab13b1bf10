/** What a `/goal` asked for, from a time in milliseconds on. Null clears it. */
export interface Goal {
  at: number;
  condition: string | null;
}

/** Undefined for any other prompt, and for a bare `/goal`, which only asks how things stand. */
export function goalOf(prompt: unknown, at: Date): Goal | undefined {
  const [, text] = /^\/goal\s+(\S.*)/s.exec(typeof prompt === "string" ? prompt.trim() : "") ?? [];
  if (text === undefined) return undefined;
  return { at: +at, condition: /^(?:clear|stop|off|reset|none|cancel)$/i.test(text) ? null : text };
}
