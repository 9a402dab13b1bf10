import { unique } from "@/domain/collections";
import type { NeverFires } from "@/domain/hooks/selection";
import { formatList } from "@/domain/text/format";
import type { Has } from "./client";
import { parseRule } from "./condition";
import { eventsWith, hasTool, traitsOf } from "./events";
import { matches, namesIn, patternOf } from "./matcher";
import { knownTools } from "./tools";

/** What is wrong with one of a matcher's alternatives. `why` follows the matcher, and `meant` replaces that part. */
interface Fault {
  why: string;
  meant?: string;
  condition?: string;
}

const bare = (name: string) => name.toLowerCase().replace(/[_-]/g, "");

/** The known name that this one differs from only in case, or in how its words are joined. */
export const respelt = (name: string, known: readonly string[]) =>
  known.find((one) => bare(one) === bare(name));

/** Why a matcher can match nothing. A name that is merely unknown is no fault: clients add tools and agents. */
export function whyDeadMatcher(matcher: string, event: string, has: Has): NeverFires | undefined {
  const { subject, values = [], closed } = traitsOf(event) ?? {};
  const known = hasTool(event) ? knownTools : values;
  if (!subject || known.some((name) => matches(matcher, name, event, has))) return undefined;

  const names = namesIn(matcher, event, has);
  const parts = names ?? alternativesOf(matcher);
  const faults = parts.map((part) => (names ? faultOfName(part, known) : faultOfPattern(part, event, known)));
  const isValid = names !== undefined || patternOf(matcher) !== undefined;
  if (isValid && !closed && faults.includes(undefined)) return undefined;

  const why = !isValid
    ? "is not a valid regular expression, so it matches nothing"
    : (faults[0]?.why ?? `matches no ${subject} of ${event}, which has only ${formatList(values)}`);
  const reason = `Its matcher "${matcher}" ${why}.`;
  const mended = faults.map((fault, at) => (fault ? fault.meant : closed ? undefined : parts[at]));
  const meant = unique(mended).join("|");
  if (mended.includes(undefined) || !patternOf(meant))
    return { cause: "matcher", reason, belongsOn: rightEventOf(parts) };
  const [first, ...others] = faults;
  // An `if` holds one rule, so a matcher of several keeps only their tools.
  const condition = others.length === 0 && has("if") ? first?.condition : undefined;
  return { cause: "matcher", reason, meant: { matcher: meant, ...(condition && { condition }) } };
}

/** A matcher that works for some tools, and leaves out others that it names, as `bash|Edit` does. */
export interface HalfDead {
  tools: string[];
  /** A whole sentence. */
  reason: string;
  meant: string;
}

export function whyHalfDead(matcher: string, event: string, has: Has): HalfDead | undefined {
  const toolsOf = (pattern: string) => knownTools.filter((tool) => matches(pattern, tool, event, has));
  const matched = hasTool(event) ? toolsOf(matcher) : [];
  if (matched.length === 0) return undefined;

  const names = namesIn(matcher, event, has);
  const parts = (names ?? alternativesOf(matcher)).map((part) => {
    const works = names ? knownTools.includes(part) : knownTools.some((tool) => patternOf(part)?.test(tool));
    if (works) return { part, tools: [] };
    const fault = names ? faultOfName(part, knownTools) : faultOfPattern(part, event, knownTools);
    return { part, fault, tools: fault?.meant ? toolsOf(fault.meant) : [] };
  });
  const tools = unique(parts.flatMap((one) => one.tools));
  const first = parts.find((one) => one.tools.length > 0);
  // One that has a tool in two spellings is written for other agents too, and their names are no slips.
  if (!first || tools.some((tool) => matched.includes(tool))) return undefined;
  return {
    tools,
    reason: `In its matcher "${matcher}", "${first.part}" ${first.fault?.why}.`,
    meant: unique(parts.map(({ part, fault }) => fault?.meant ?? part)).join("|"),
  };
}

/** The one event that has all of these values, as Setup has `init`. */
function rightEventOf([first = "", ...rest]: readonly string[]): string | undefined {
  const [event, another] = eventsWith(first).filter((one) =>
    rest.every((value) => eventsWith(value).includes(one)),
  );
  return another ? undefined : event;
}

/** Split at each `|` that is outside brackets. */
function alternativesOf(pattern: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const piece of pattern.match(/\\.|\[[^\]]*\]|./gs) ?? []) {
    depth += Number(piece === "(") - Number(piece === ")");
    if (piece === "|" && depth === 0) parts.push("");
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

function faultOfName(name: string, known: readonly string[]): Fault | undefined {
  const spelt = respelt(name, known) ?? known.find((one) => one.split("_").includes(name));
  if (spelt) return { why: `is compared exactly, case included, and the name is ${spelt}`, meant: spelt };
  if (/^mcp__(?:(?!__).)*(?:__)?$/.test(name)) {
    const meant = name === "mcp__" ? "mcp__.*" : `${name.replace(/__$/, "")}__.*`;
    return { why: "is compared with a tool's whole name, and names only a server", meant };
  }
  const words = name.split(/ +/).map((word) => respelt(word, known));
  if (!words[0]) return undefined;
  return words.includes(undefined)
    ? { why: "is compared with the name alone", meant: words[0] }
    : { why: "is taken for one name, since a space does not separate names", meant: words.join("|") };
}

/** What no tool's name holds, where the pattern cannot do without it. */
const FOREIGN = /(?:[ "'=:/,&]|\\[./(])(?![*?{])/;

function faultOfPattern(part: string, event: string, known: readonly string[]): Fault | undefined {
  if (!patternOf(part) && !part.includes("("))
    return { why: "is a glob", meant: part.replace(/\.?\*+/g, ".*") };
  if (!hasTool(event)) return undefined;

  const { tool, content } = parseRule(part.trim().replace(/\\([()])/g, "$1"));
  const named = respelt(tool, known);
  if (named && content !== undefined) {
    const why = 'is tested against the tool\'s name alone, and a permission rule belongs in "if"';
    return { why, meant: named, condition: `${named}(${content.replaceAll(".*", "*")})` };
  }
  const listed = part.split(",").map((name) => respelt(name.trim(), known));
  if (!listed.includes(undefined) && /[, ]/.test(part))
    return { why: "is taken for a regular expression, spaces and commas included", meant: listed.join("|") };

  const tools = known.filter((name) => patternOf(part, "i")?.test(name));
  // Without its `^`, a pattern in small letters may be meant for the tools of an MCP server.
  if (tools.length > 0 && /^\^(?!\.)/.test(part) && !part.includes("mcp"))
    return { why: "matches no tool, since case matters", meant: tools.join("|") };

  if (!FOREIGN.test(part.replace(/\[[^\]]*\]|(?<!\\)\(.*\)/g, ""))) return undefined;
  const mentioned = known.filter((name) => new RegExp(`\\b${name}\\b`).test(part));
  return { why: "is tested against the tool's name alone", meant: mentioned.join("|") || undefined };
}
