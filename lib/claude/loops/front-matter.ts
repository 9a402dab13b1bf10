export interface FrontMatter {
  fields: Record<string, string>;
  body: string;
}

/**
 * Reads a state file as the plugins' own `sed` and `awk` do, a line at a time. A YAML parser would refuse
 * files that they accept, such as a promise with an unescaped quote in it.
 */
export function parseFrontMatter(text: string): FrontMatter | undefined {
  const lines = text.trimStart().split(/\r?\n/);
  const isFence = (line: string) => line.trimEnd() === "---";
  const end = lines.findIndex((line, index) => index > 0 && isFence(line));
  if (!isFence(lines[0] ?? "") || end < 0) return undefined;

  const fields = lines.slice(1, end).flatMap((line) => {
    const colon = line.indexOf(":");
    return colon < 0 ? [] : [[line.slice(0, colon).trim(), unquote(line.slice(colon + 1).trim())]];
  });
  const body = lines.slice(end + 1).join("\n");
  return { fields: Object.fromEntries(fields), body: body.trim() };
}

const unquote = (value: string) => /^(["'])(.*)\1$/s.exec(value)?.[2] ?? value;
