import { dirname, join } from "node:path";

/** Node's arguments for work that needs the database or zod. The command's bundle lies beside this one. */
export const hookscope = (...args: string[]) => [
  join(dirname(process.argv[1] ?? ""), "hookscope.cjs"),
  ...args,
];
