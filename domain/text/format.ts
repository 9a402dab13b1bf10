/** Enough of an id for a person to tell it apart, and for the CLI to accept it. */
export const shortId = (id: string) => id.slice(0, 8);

export const plural = (count: number, noun: string, many = `${noun}s`) =>
  `${count.toLocaleString("en-US")} ${count === 1 ? noun : many}`;

/** Text on one line, cut to `limit` characters. */
export function oneLine(text: string, limit = 200): string {
  const line = text
    .trimStart()
    .slice(0, limit * 4)
    .replace(/\s+/g, " ")
    .trimEnd();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  const value = bytes / 1000 ** power;
  return `${power > 0 && value < 10 ? value.toFixed(1) : Math.round(value)} ${units[power]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 60_000) return `${Math.floor(ms / 1000)} s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min`;
  if (ms < 172_800_000) return `${Math.floor(ms / 3_600_000)} h`;
  return `${Math.floor(ms / 86_400_000)} days`;
}

/** Whole minutes would round away much of a short total. */
export const formatTotal = (ms: number) =>
  ms >= 60_000 && ms < 600_000 ? `${Math.round(ms / 1000)} s` : formatDuration(ms);

export function formatAgo(then: Date, now: Date): string {
  const elapsed = now.getTime() - then.getTime();
  return elapsed < 10_000 ? "just now" : `${formatDuration(elapsed)} ago`;
}

export const formatCount = new Intl.NumberFormat("en-US", { notation: "compact" }).format;

export const formatList = (items: readonly string[]) => new Intl.ListFormat("en-GB").format(items);

/** `path` as seen from `folder` when it lies inside, else as it is. */
export const relativeTo = (folder: string | null | undefined, path: string) =>
  folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1) || path;
