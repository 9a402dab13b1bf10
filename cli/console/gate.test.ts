import fc from "fast-check";
import { expect, test } from "vitest";
import { signInUrl } from "./address";
import { judge } from "./gate";

const address = { port: 4747, token: "s3cret" };
const bearer = { authorization: "Bearer s3cret" };

const ask = (headers, url = "/", method = "GET", to = address) =>
  judge({ method, url, headers: { host: `127.0.0.1:${to.port}`, ...headers } }, to);

function signIn(to) {
  const { pathname, search } = new URL(signInUrl(to));
  return ask({}, pathname + search, "GET", to).cookie.split(";")[0];
}

test.each([
  bearer,
  { authorization: "bearer s3cret" },
  { ...bearer, host: "LOCALHOST:4747", origin: "http://localhost:4747" },
  { cookie: `theme=dark; ${signIn(address)}; other=1` },
  { ...bearer, "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" },
])("admits %j", (headers) => {
  expect(ask(headers)).toEqual({ kind: "admit" });
});

test.each([
  [401, {}],
  [401, { authorization: "Bearer s3cre" }],
  [401, { authorization: "Bearer s3cret2" }],
  [401, { authorization: "s3cret" }],
  [401, { cookie: signIn({ ...address, port: 4748 }).replace("4748=", "4747=") }],
  [401, { cookie: signIn({ ...address, token: "old" }) }],
  [403, { ...bearer, host: undefined }],
  [403, { ...bearer, host: "example.test:4747" }],
  [403, { ...bearer, host: "localhost.example.test:4747" }],
  [403, { ...bearer, host: "127.0.0.1:4748" }],
  [403, { ...bearer, origin: "http://example.test" }],
  [403, { ...bearer, origin: "http://127.0.0.1:3000" }],
  [403, { ...bearer, origin: "null" }],
  [403, { ...bearer, origin: "" }],
  [403, { ...bearer, "sec-fetch-site": "same-site", "sec-fetch-dest": "script" }],
])("answers %i to %j", (status, headers) => {
  expect(ask(headers)).toMatchObject({ kind: "refuse", status });
});

test("signing in drops the token from the URL, and keeps the rest", () => {
  expect(ask({}, "/sessions/a?event=7&token=s3cret").location).toBe(
    "http://127.0.0.1:4747/sessions/a?event=7",
  );
});

test("signing in never leads to another site", () => {
  expect(new URL(ask({}, "//example.test/?token=s3cret").location).host).toBe("127.0.0.1:4747");
});

test("a token in the URL does not authorise an action", () => {
  expect(ask({}, "/?token=s3cret", "POST")).toMatchObject({ status: 401 });
});

test("any token survives the URL and the cookie", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (token) => {
      const to = { port: 4747, token };
      expect(ask({ cookie: signIn(to) }, "/", "GET", to)).toEqual({ kind: "admit" });
    }),
  );
});

test("no path is open without the token", () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.webPath()), (path) => {
      expect(ask({}, path).kind).toBe("refuse");
    }),
  );
});
