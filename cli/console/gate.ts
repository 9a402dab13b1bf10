import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { type Address, LOOPBACK, originOf } from "./address";

export type Verdict =
  | { kind: "admit" }
  | { kind: "sign-in"; cookie: string; location: string }
  | { kind: "refuse"; status: 400 | 401 | 403; reason: string };

type Request = Pick<IncomingMessage, "method" | "url" | "headers">;

const COOKIE_SECONDS = 90 * 24 * 60 * 60;

/** Decides on a request before anything else sees it. */
export function judge({ method, url: target, headers }: Request, { port, token }: Address): Verdict {
  const own = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${port}`));
  const site = own.find(({ host }) => host === headers.host?.toLowerCase());
  // Any site can point its own name at 127.0.0.1, but the browser then sends that name.
  if (!site) return refuse(403, `This console answers only as ${originOf(port)}.`);
  if (isForeign(headers, own)) return refuse(403, "This console takes no requests from other sites.");
  if (!target?.startsWith("/")) return refuse(400, "Ask for a path, such as /sessions.");

  // A browser keeps one set of cookies for all ports. The digest fits any token into a cookie.
  const cookie = `hookscope-${port}=${digest(`${port} ${token}`).toString("hex")}`;

  const url = new URL(site.origin + target);
  if ((method === "GET" || method === "HEAD") && same(url.searchParams.get("token"), token)) {
    url.searchParams.delete("token");
    const attributes = `Path=/; HttpOnly; SameSite=Strict; Max-Age=${COOKIE_SECONDS}`;
    return { kind: "sign-in", cookie: `${cookie}; ${attributes}`, location: url.href };
  }

  const bearer = headers.authorization?.match(/^Bearer +(.+)/i)?.[1];
  if (same(bearer, token) || headers.cookie?.split(";").some((sent) => same(sent.trim(), cookie))) {
    return { kind: "admit" };
  }
  return refuse(
    401,
    'The token is missing or wrong. Run "hookscope" in a terminal and open the URL that it prints. A script sends the token of that URL as "Authorization: Bearer <token>".',
  );
}

const refuse = (status: 400 | 401 | 403, reason: string): Verdict => ({ kind: "refuse", status, reason });

/** A page on another local port gets our cookie sent along, and its images and scripts carry no Origin. */
function isForeign(headers: Request["headers"], own: URL[]): boolean {
  if (headers.origin !== undefined && !own.some(({ origin }) => origin === headers.origin)) return true;
  const from = headers["sec-fetch-site"];
  return (from === "same-site" || from === "cross-site") && headers["sec-fetch-dest"] !== "document";
}

const digest = (text: string) => createHash("sha256").update(text).digest();

const same = (sent: string | null | undefined, secret: string) =>
  typeof sent === "string" && timingSafeEqual(digest(sent), digest(secret));
