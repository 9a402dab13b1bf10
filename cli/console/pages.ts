import { existsSync, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Refusal } from "@/domain/errors";
import { LOOPBACK } from "./address";
import { assetsIn } from "./assets";

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/**
 * Next's request handler for the build beside this bundle. The server that Next generates is of no use to us: it
 * listens for itself, so nothing could check a request first. Its router, which has only files to serve here, would
 * add a third to the start.
 */
export async function loadPages(port: number): Promise<Pages> {
  const dir = join(__dirname, "console");
  const manifest = join(dir, ".next", "required-server-files.json");
  if (!existsSync(manifest)) {
    throw new Refusal(`The console is missing from ${dir}. Run "npm run build", or install hookscope again.`);
  }

  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { config } = JSON.parse(readFileSync(manifest, "utf8"));
  const { default: Server }: typeof import("next/dist/server/next-server") = createRequire(manifest)(
    "next/dist/server/next-server",
  );
  const server = new Server({ dir, conf: config, port, hostname: LOOPBACK, customServer: false });
  await server.prepare();
  const [sendAsset, render] = [assetsIn(join(dir, ".next", "static")), server.getRequestHandler()];
  return async (request, response) => {
    if (!(await sendAsset(request, response))) await render(request, response);
  };
}
