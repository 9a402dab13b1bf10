export const matchesAll = (matcher: string | null): matcher is null | "" | "*" => !matcher || matcher === "*";

/** Undefined for a matcher that is taken as a regular expression. */
export const namesIn = (matcher: string) =>
  /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : undefined;

export function patternOf(matcher: string): RegExp | undefined {
  try {
    return new RegExp(matcher);
  } catch {
    return undefined;
  }
}

export function matches(matcher: string | null, subject: string): boolean {
  if (matchesAll(matcher)) return true;
  return namesIn(matcher)?.includes(subject) ?? patternOf(matcher)?.test(subject) ?? false;
}
