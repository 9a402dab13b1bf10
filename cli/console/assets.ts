import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join } from "node:path";

const types: Record<string, string> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Returns a handler for the build's scripts and styles, which says whether the request was for one. */
export function assetsIn(folder: string) {
  // Listed once, so that no part of a URL ever becomes a path.
  const assets = new Map<string, { path: string; type: string }>(
    readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) => {
      const type = types[extname(name)];
      return type ? [[`/_next/static/${name}`, { path: join(folder, name), type }]] : [];
    }),
  );

  return async ({ url = "" }: IncomingMessage, response: ServerResponse): Promise<boolean> => {
    const asset = assets.get(url.replace(/\?.*/, ""));
    if (!asset) return false;
    const content = await readFile(asset.path);
    // Its name holds a hash of its content.
    const caching = "private, max-age=31536000, immutable";
    response.writeHead(200, { "content-type": `${asset.type}; charset=utf-8`, "cache-control": caching });
    response.end(content);
    return true;
  };
}
