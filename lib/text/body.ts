import { formatBytes } from "./format";

/** What the log holds in place of an image or another file in base64. */
export const describeBody = (type: string, bytes: number) => `[${type}, ${formatBytes(bytes)}, not stored]`;

export const isBodyDescription = (text: string) => /^\[[\w./+-]+, [\d.,]+ \w+, not stored\]$/.test(text);
