import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { Places } from "@/lib/runtime/context";

/** It is kept, so that a browser stays signed in from one start to the next. `fresh` is for when none is. */
export function consoleToken({ env, home }: Places, fresh = randomBytes(24).toString("hex")): string {
  const kept = () => existsSync(home.token) && readFileSync(home.token, "utf8").trim();
  const known = env.HOOKSCOPE_TOKEN || kept();
  if (known) return known;

  writeFileAtomic.sync(home.token, `${fresh}\n`, { mode: 0o600 });
  return fresh;
}
