import type { Span } from "./spans";

/**
 * Returns a function that finds the runs of at least `length` of these ASCII characters. It looks at the far
 * end of each possible run first, and so skips most of an ordinary text, which a regular expression would read.
 */
export function runFinder(character: RegExp, length: number): (text: string) => Span[] {
  const belongs = Uint8Array.from({ length: 128 }, (_, code) =>
    Number(character.test(String.fromCharCode(code))),
  );
  return (text) => {
    const runs: Span[] = [];
    for (let start = 0; start + length <= text.length; ) {
      let at = start + length - 1;
      while (at >= start && belongs[text.charCodeAt(at)] === 1) at--;
      if (at < start) {
        for (at = start + length; at < text.length && belongs[text.charCodeAt(at)] === 1; ) at++;
        runs.push({ start, end: at });
      }
      start = at + 1;
    }
    return runs;
  };
}

/** Of the width of a line of base64, or longer. */
export const base64Runs = runFinder(/[A-Za-z\d+/]/, 60);
