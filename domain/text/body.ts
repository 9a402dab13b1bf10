import { formatBytes } from "./format";

/** What the log holds in place of an image or another file in base64. */
export const describeBody = (type: string, bytes: number) => `[${type}, ${formatBytes(bytes)}, not stored]`;

export const BODY_DESCRIPTION = /\[[\w./+-]{1,130}, [\d.]{1,6} \w{1,2}, not stored\]/;
