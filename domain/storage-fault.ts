import { codeOf } from "./errors";

const codes = {
  damaged: /^SQLITE_(CORRUPT|NOTADB)/,
  locked: /^SQLITE_BUSY/,
  full: /^(SQLITE_FULL|ENOSPC|EDQUOT)$/,
  unwritable: /^SQLITE_(IOERR|CANTOPEN|READONLY)/,
};

export type StorageFault = keyof typeof codes;

/** What is wrong with the database or its disk, if that is why `error` was thrown. No input is to blame for it. */
export function storageFaultOf(error: unknown): StorageFault | undefined {
  if (!(error instanceof Error)) return undefined;
  const fault = (Object.keys(codes) as StorageFault[]).find((name) => codes[name].test(codeOf(error) ?? ""));
  return fault ?? storageFaultOf(error.cause);
}
