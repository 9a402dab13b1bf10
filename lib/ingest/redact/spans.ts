export const REDACTED = "[redacted]";

/** A part of a text that must not be stored. */
export interface Span {
  start: number;
  end: number;
  /** What is stored in its place, where that is not `[redacted]`. */
  label?: string;
}

/** Where the group `secret` of a pattern with the flag `d` matched, or else the whole pattern. */
export function spanOf(match: RegExpExecArray, offset = 0): Span {
  const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
  return { start: start + offset, end: end + offset };
}

/** What a sticky pattern matches at exactly this place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** In order, with those that overlap joined. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push({ ...span });
  }
  return joined;
}

export function replaceSpans(text: string, spans: readonly Span[]): string {
  let [result, from] = ["", 0];
  for (const { start, end, label = REDACTED } of joinSpans(spans)) {
    result += text.slice(from, start) + label;
    from = end;
  }
  return result + text.slice(from);
}

/** The same for texts that were searched as one, with a character between each two. */
export function replaceSpansAcross(texts: readonly string[], spans: readonly Span[]): string[] {
  const ahead = joinSpans(spans).reverse();
  let offset = 0;
  return texts.map((text) => {
    const within: Span[] = [];
    for (let span = ahead.at(-1); span && span.start < offset + text.length; span = ahead.at(-1)) {
      const [start, end] = [Math.max(0, span.start - offset), Math.min(text.length, span.end - offset)];
      // A body of many lines is described once.
      if (start < end)
        within.push({ start, end, label: span.start < offset ? span.label && "" : span.label });
      if (span.end > offset + text.length) break;
      ahead.pop();
    }
    offset += text.length + 1;
    return replaceSpans(text, within);
  });
}
