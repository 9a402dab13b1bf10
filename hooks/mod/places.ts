import type { Client } from "./client";

/** `hookscope install` writes this above the bundle. */
declare const installed: { home: string; scripts: string };

export const { scripts } = installed;

export async function homeOf($: Client): Promise<string> {
  const asked = await $.env.get("HOOKSCOPE_HOME");
  return asked?.startsWith("/") ? asked : installed.home;
}
