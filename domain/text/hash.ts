import { createHash } from "node:crypto";

/** A short id that is the same whenever its parts are. */
export const hashId = (...parts: (string | number | null | undefined)[]) =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
