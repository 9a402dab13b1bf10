import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

/**
 * A release of OpenTelemetry's own that ships the protocol's definitions, compiled for protobufjs. The exporters
 * that we use write the bytes by hand, and share no code with it.
 */
const DEFINITIONS = "@opentelemetry/otlp-transformer@0.208.0";
const cache = fileURLToPath(new URL("../../.cache/otlp-definitions.cjs", import.meta.url));

/** The file appears whole or not at all, since workers fetch side by side. */
function fetchDefinitions() {
  mkdirSync(dirname(cache), { recursive: true });
  const cwd = mkdtempSync(`${cache}-`);
  try {
    const archive = execFileSync("npm", ["pack", "--silent", DEFINITIONS], { cwd, encoding: "utf8" }).trim();
    execFileSync("tar", ["xzf", archive], { cwd });
    renameSync(join(cwd, "package/build/src/generated/root.js"), cache);
  } catch (error) {
    if (!existsSync(cache)) throw error;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function otlpTypes() {
  if (!existsSync(cache)) fetchDefinitions();
  const { v1 } = createRequire(import.meta.url)(cache).opentelemetry.proto.collector.trace;
  return { Request: v1.ExportTraceServiceRequest, Response: v1.ExportTraceServiceResponse };
}

const ids = ["traceId", "spanId", "parentSpanId"];
/** OTLP's JSON is protobuf's, but for ids, which are in hex. */
const recode = (from, to) => (key, value) =>
  ids.includes(key) ? Buffer.from(value, from).toString(to) : value;

const attributesOf = (pairs = []) =>
  Object.fromEntries(pairs.map(({ key, value }) => [key, plainValue(value)]));
const plainValue = (value) =>
  value.arrayValue
    ? (value.arrayValue.values ?? []).map(plainValue)
    : "intValue" in value
      ? Number(value.intValue)
      : Object.values(value)[0];

/** Whatever the definitions do not know is lost on the way, and so fails the test that looks for it. */
function spansIn({ Request }, body: Buffer, isJson: boolean) {
  const message = isJson
    ? Request.fromObject(JSON.parse(body.toString(), recode("hex", "base64")))
    : Request.decode(body);
  const fault = Request.verify(message);
  if (fault) throw new Error(fault);
  const plain = JSON.stringify(Request.toObject(message, { longs: String, bytes: String }));
  return JSON.parse(plain, recode("base64", "hex")).resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ spans }) =>
      spans.map((span) => ({
        ...span,
        attributes: attributesOf(span.attributes),
        resource: attributesOf(resource.attributes),
      })),
    ),
  );
}

async function listen(world, server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/**
 * A backend on loopback. `answer` may return `{ status, headers, body }` in place of an acceptance,
 * `{ partialSuccess }`, or "hang".
 */
export async function startCollector(world, protocol = "http/protobuf") {
  const types = otlpTypes();
  const collector = { spans: [], requests: [], answer: (_spans) => undefined, env: {}, url: "" };

  async function receive(request, response) {
    const raw = await buffer(request);
    const unzipped = request.headers["content-encoding"] === "gzip" ? gunzipSync(raw) : raw;
    const body = protocol === "grpc" ? raw.subarray(5) : unzipped;
    const isJson = protocol === "http/json";
    const spans = protocol === "zipkin" ? JSON.parse(body.toString()) : spansIn(types, body, isJson);
    collector.requests.push({ path: request.url, headers: request.headers, body, at: Date.now() });

    const answer = collector.answer(spans) ?? {};
    if (answer === "hang") return;
    if (answer.status) return response.writeHead(answer.status, answer.headers).end(answer.body);
    collector.spans.push(...spans);
    if (protocol === "zipkin") return response.writeHead(202).end();
    if (isJson) return response.end(JSON.stringify(answer));
    const encoded = types.Response.encode(answer).finish();
    if (protocol !== "grpc") return response.end(encoded);
    response.writeHead(200, { "content-type": "application/grpc" }).addTrailers({ "grpc-status": "0" });
    response.end(Buffer.concat([Buffer.from([0, 0, 0, 0, encoded.length]), encoded]));
  }

  collector.url = await listen(
    world,
    protocol === "grpc" ? createHttp2Server(receive) : createServer(receive),
  );
  collector.env =
    protocol === "zipkin"
      ? { OTEL_TRACES_EXPORTER: "zipkin", OTEL_EXPORTER_ZIPKIN_ENDPOINT: `${collector.url}/api/v2/spans` }
      : { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
  return collector;
}
