import type { Ruling, Trigger } from "@/domain/hooks/selection";
import { featuresOf, type Has } from "./client";
import { hasTool, traitsOf } from "./events";
import { namesOfTool } from "./tools";

export const matchesAll = (matcher: string | null): matcher is null | "" | "*" => !matcher || matcher === "*";

/** The exact names that a matcher lists. Undefined for one that is taken as a regular expression. */
export function namesIn(matcher: string, event: string, has: Has): string[] | undefined {
  const isWide = !traitsOf(event)?.narrowLists;
  const isList =
    /^[\w|, -]+$/.test(matcher) &&
    (!/[, ]/.test(matcher) || (isWide && has("comma-matchers"))) &&
    (!matcher.includes("-") || (isWide && has("hyphen-matchers")));
  return isList ? matcher.split(/[|,]/).flatMap((name) => name.trim() || []) : undefined;
}

export function patternOf(matcher: string, flags?: string): RegExp | undefined {
  try {
    return new RegExp(matcher, flags);
  } catch {
    return undefined;
  }
}

export function matches(matcher: string | null, subject: string, event: string, has: Has): boolean {
  if (matchesAll(matcher)) return true;
  const [names, pattern] = [namesIn(matcher, event, has), patternOf(matcher)];
  return namesOfTool(subject, has).some((name) => (names ? names.includes(name) : pattern?.test(name)));
}

export function testMatcher(matcher: string | null, trigger: Trigger): Omit<Ruling, "cause"> {
  const { event, tool, subject = tool, clientVersion } = trigger;
  const traits = traitsOf(event);
  const has = featuresOf(clientVersion);
  if (matchesAll(matcher))
    return { fires: true, reason: `It runs on every ${hasTool(event) ? "tool" : event}.` };
  if (!traits) return { fires: null, reason: `It is not known what ${event} tests a matcher against.` };
  if (!traits.subject || (event === "SubagentStop" && !has("subagent-stop-matchers")))
    return { fires: true, reason: `${event} ignores its matcher.` };

  const its = `Its matcher "${matcher}"`;
  if (subject === undefined)
    return { fires: null, reason: `${its} is tested against ${traits.subject}, which is not known.` };
  if (subject === "") return { fires: true, reason: `${its} is ignored, since ${traits.subject} is empty.` };
  if (matches(matcher, subject, event, has)) return { fires: true, reason: `${its} matches ${subject}.` };

  const names = namesIn(matcher, event, has);
  const hint = patternOf(matcher, "i")?.exec(subject)?.[0] === subject ? ": case matters" : "";
  return names || patternOf(matcher)
    ? { fires: false, reason: `${its} does not match ${subject}${hint}.` }
    : { fires: false, reason: `${its} is not a valid regular expression, so it matches nothing.` };
}
