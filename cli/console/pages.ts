import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { Refusal } from "@/domain/errors";
import { LOOPBACK } from "./address";

export interface Pages {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Only pages that are served from source have a WebSocket, for hot reload. */
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** Next as a custom server, since the one that it generates listens for itself and nothing could check a request first. */
export async function loadPages(port: number, checkout?: string): Promise<Pages> {
  const dev = checkout !== undefined;
  const dir = checkout ?? join(__dirname, "console");
  if (!dev && !existsSync(join(dir, ".next"))) {
    throw new Refusal(`The console is missing from ${dir}. Run "npm run build", or install hookscope again.`);
  }

  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const next: typeof import("next").default = createRequire(join(dir, "package.json"))("next");
  // Next takes the upgrades of the server that it is given. This one never listens, so none gets past our gate.
  const httpServer = createServer();
  const app = next({ dev, dir, port, hostname: LOOPBACK, httpServer });
  await withoutLogging(() => app.prepare());
  return {
    handle: app.getRequestHandler(),
    upgrade: dev ? (...upgrade) => httpServer.emit("upgrade", ...upgrade) : undefined,
  };
}

/** Next announces its configuration whatever `quiet` says, and scripts read our URL from standard output. */
async function withoutLogging(work: () => Promise<void>): Promise<void> {
  const { log } = console;
  console.log = () => {};
  await work().finally(() => Object.assign(console, { log }));
}
