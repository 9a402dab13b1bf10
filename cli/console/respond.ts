import { randomUUID } from "node:crypto";
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Address } from "./address";
import { judge } from "./gate";
import type { Pages } from "./pages";

/** Answers a request: from the pages, if the gate admits it. */
export async function respond(
  request: IncomingMessage,
  response: ServerResponse,
  address: Address,
  pages: Promise<Pages>,
  whyClosed: () => string | undefined,
): Promise<void> {
  secure(request, response);
  const verdict = judge(request, address);
  // The stream is what makes an open page load again, and so learn of the fault.
  const fault = verdict.kind === "admit" && !request.url?.startsWith("/api/stream?only=") && whyClosed();
  if (verdict.kind === "admit" && !fault) return (await pages).handle(request, response);

  response.setHeader("cache-control", "no-store");
  if (verdict.kind === "sign-in") {
    response.writeHead(303, { "set-cookie": verdict.cookie, location: verdict.location }).end();
    return;
  }

  const { status, reason } = verdict.kind === "refuse" ? verdict : { status: 503, reason: String(fault) };
  const title = fault ? "hookscope cannot use its database" : "This hookscope console is private";
  if (fault) response.setHeader("refresh", "3");
  const forPerson = request.headers.accept?.includes("text/html");
  if (status === 401) response.setHeader("www-authenticate", 'Bearer realm="hookscope"');
  response.writeHead(status, { "content-type": forPerson ? "text/html; charset=utf-8" : "application/json" });
  response.end(forPerson ? refusalPage(title, reason) : JSON.stringify({ error: reason }));
}

export async function respondToUpgrade(
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
  address: Address,
  pages: Promise<Pages>,
): Promise<void> {
  socket.on("error", () => socket.destroy());
  const verdict = judge(request, address);
  const upgrade = verdict.kind === "admit" && (await pages).upgrade;
  if (upgrade) return upgrade(request, socket, head);

  const status = verdict.kind === "refuse" ? verdict.status : 404;
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
    socket.destroy(),
  );
}

function secure(request: IncomingMessage, response: ServerResponse): void {
  // React's development build rebuilds the server's stack traces with `eval`.
  const debugging = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${randomUUID()}'${debugging}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

  // Next looks in the request for the nonce to put on its scripts.
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("cross-origin-opener-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");
  // With "no-referrer", our own forms would be sent with "Origin: null".
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("x-frame-options", "DENY");
}

/** It needs no other file, since those are behind the gate too. What the reason quotes is set as code. */
const refusalPage = (title: string, reason: string) => `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>hookscope</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.7 system-ui, sans-serif }
  main { max-width: 32rem; margin: 25vh auto 0; padding: 0 1.5rem; overflow-wrap: anywhere }
  h1 { font-size: 1.15rem }
  code { padding: 0.15em 0.4em; border-radius: 4px; background: #8882; white-space: nowrap }
</style>
<main>
  <h1>${title}</h1>
  <p>${reason.replaceAll("<", "&lt;").replace(/"(.+?)"/g, "<code>$1</code>")}</p>
</main>
</html>
`;
