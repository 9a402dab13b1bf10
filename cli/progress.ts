const CLEAR_LINE = "\r\u001b[K";
const REDRAW_MS = 80;
const LOG_MS = 3000;

/** One line on standard error that a terminal redraws, and that a log gets now and then. */
export function progressLine(): (line: string, finished: boolean) => void {
  const { stderr } = process;
  let shownAt = performance.now();
  return (line, finished) => {
    if (finished && stderr.isTTY) stderr.write(CLEAR_LINE);
    if (finished || performance.now() - shownAt < (stderr.isTTY ? REDRAW_MS : LOG_MS)) return;
    shownAt = performance.now();
    stderr.write(stderr.isTTY ? CLEAR_LINE + line : `${line}\n`);
  };
}
