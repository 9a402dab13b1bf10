import { existsSync, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Refusal } from "@/lib/text/refusal";
import { LOOPBACK } from "./address";

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/**
 * Next's request handler for the build beside this bundle. The server that Next generates is of no use to
 * us: it listens for itself, so nothing could check a request first.
 */
export async function loadPages(port: number): Promise<Pages> {
  const dir = join(__dirname, "console");
  const manifest = join(dir, ".next", "required-server-files.json");
  if (!existsSync(manifest)) {
    throw new Refusal(`The console is missing from ${dir}. Run "npm run build", or install hookscope again.`);
  }

  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(JSON.parse(readFileSync(manifest, "utf8")).config),
  });
  const load = createRequire(manifest);
  // Loaded here, the configuration is cached in silence. The handler would announce it on standard output.
  await load("next/dist/server/config").default("phase-production-server", dir);
  const next: typeof import("next/dist/server/lib/start-server") = load("next/dist/server/lib/start-server");
  const { requestHandler } = await next.getRequestHandlers({
    dir,
    port,
    hostname: LOOPBACK,
    isDev: false,
    onDevServerCleanup: undefined,
  });
  return requestHandler;
}
