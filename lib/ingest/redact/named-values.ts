import { certaintyOfBare } from "./bare-values";
import { type Link, links } from "./links";
import { bareAt, isQuoteAt, quotedAt } from "./literals";
import { certaintyOf, isUpperCase, lessCertain, NAME_CUE } from "./names";
import { matchAt, type Span } from "./spans";
import { isSecretValue } from "./values";

/** From a cue to the end of its name. No link starts with a letter or a dot, so the name cannot be cut short. */
const NAME_END = new RegExp(
  String.raw`(?:${NAME_CUE.source})(?:\w|[.-](?=\w)(?!equals\(|unwrap_or\()){0,80}`,
  "gi",
);
/** What makes more of a bare `key`: a word before it, or a place in a query. */
const KEY_OPENS = /(?:(?:api|secret|access|private|license) |[?&])$/i;
const allLinks = Object.values(links);

/** A name in a text, with as much of what comes before it as any link asks about. */
interface Name {
  name: string;
  before: string;
  end: number;
}

/** The values that are secrets by the names that they go under. */
export function findNamedValues(text: string): Span[] {
  const spans: Span[] = [];
  NAME_END.lastIndex = 0;
  for (let cue = NAME_END.exec(text); cue; cue = NAME_END.exec(text)) {
    const name = nameAround(text, cue.index, NAME_END.lastIndex);
    if (!certaintyOf(name.name)) continue;
    for (const link of allLinks) {
      const span = secretAfter(text, name, link);
      if (!span) continue;
      spans.push(span);
      NAME_END.lastIndex = Math.max(NAME_END.lastIndex, span.end);
    }
  }
  return spans;
}

function nameAround(text: string, cue: number, end: number): Name {
  let start = cue;
  while (start > 0 && cue - start < 80 && /[\w.-]/.test(text.charAt(start - 1))) start--;
  if (text[start - 1] === "\\" && start < cue) start++;
  while (/[.-]/.test(text.charAt(start))) start++;
  return { name: text.slice(start, end), before: text.slice(Math.max(0, start - 48), start), end };
}

function secretAfter(text: string, { name, before, end }: Name, link: Link): Span | undefined {
  const between = matchAt(link.pattern, text, end)?.[0];
  if (between === undefined || link.after?.test(before) === false) return undefined;

  const isVariable = isUpperCase(name) && (between === "=" || link.value === "literal");
  const meant = /^key$/i.test(name) && KEY_OPENS.test(before) ? "credential" : name;
  const named = certaintyOf(meant, { inEnvironment: isVariable || before.endsWith("--") });
  if (!named) return undefined;
  // A bare `pass` is mostly the verb.
  const doubted = /^pass$/i.test(name) ? "possible" : lessCertain(named);
  const certainty = link.doubtful ? doubted : named;
  const index = end + between.length;

  if (isQuoteAt(text, index)) {
    const span = quotedAt(text, index);
    return span && isSecretValue(text.slice(span.start, span.end), meant, certainty) ? span : undefined;
  }
  if (link.value === "quoted") return undefined;

  const bare = bareAt(text, index, isVariable && !/[;&?]$/.test(before) ? "alone" : "inList");
  if (!bare) return undefined;
  const value = bare.start;
  const following = text.slice(index + value.length, index + value.length + 12);
  const judged =
    link.value === "literal"
      ? certainty
      : certaintyOfBare({ name, before, between, value, following, isVariable }, certainty);
  return judged && isSecretValue(value, meant, judged) ? bare.whole() : undefined;
}
