/** A permission rule's pattern, in which `*` is any text, and a lone one at the end may stand for no arguments. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const pieces = pattern.trim().match(/\\[*\\]|./gs) ?? [];
  const literals = [""];
  for (const piece of pieces) {
    if (piece === "*") literals.push("");
    else literals[literals.length - 1] += piece.slice(-1);
  }
  const [first = "", ...middle] = literals;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (middle.length === 0 && last === "" && `${text} ` === first) return true;

  // No regular expression, which a pattern with many stars would keep busy on a long command.
  let at = first.length;
  for (const literal of middle) {
    const found = text.indexOf(literal, at);
    if (found < 0) return false;
    at = found + literal.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}
