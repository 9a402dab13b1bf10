import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { homePaths } from "@/lib/home/paths";
import { startCollector } from "./collector";
import { forwardOnce, spooledSession } from "./steps";

const refusals = [
  [{ status: 429, headers: { "retry-after": "3600" } }, "429 Too Many Requests, and asks for a pause"],
  [{ status: 302, headers: { location: "/login" } }, "answered 302 Found"],
  [{ status: 200, body: "<html>Sign in</html>" }, "did not answer as a collector does"],
] as const;

for (const protocol of ["http/protobuf", "zipkin"]) {
  test(`${protocol}: what is not accepted is reported, and sent by the next run`, async ({ world }) => {
    const collector = await startCollector(world, protocol);
    spooledSession(world).turn();
    for (const [answer, words] of refusals) {
      collector.answer = () => answer;
      expect(await forwardOnce(world, collector)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(words),
      });
    }

    const answers = [{ status: 429, headers: { "retry-after": "2" } }];
    collector.answer = () => answers.shift();
    expect(await forwardOnce(world, collector)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("429"),
    });
    const [limited, accepted] = collector.requests.slice(-2);
    expect(accepted.at - limited.at).toBeGreaterThan(1900);
    expect(collector.spans).toHaveLength(2);
  });
}

test("--once gives up on a backend that never answers, whatever the timeout", async ({ world }) => {
  spooledSession(world).turn();
  const attempts = ["http/protobuf", "grpc", "zipkin"].map(async (protocol) => {
    const collector = await startCollector(world, protocol);
    collector.answer = () => "hang";
    const env = {
      ...collector.env,
      OTEL_EXPORTER_OTLP_TIMEOUT: "900000",
      OTEL_EXPORTER_ZIPKIN_TIMEOUT: "900000",
    };
    expect(await forwardOnce(world, { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("in time"),
    });
  });
  await Promise.all(attempts);
});

for (const protocol of ["http/protobuf", "http/json", "grpc"]) {
  test(`${protocol}: a partial rejection is counted and not retried, and secrets stay out`, async ({
    world,
  }) => {
    const collector = await startCollector(world, protocol);
    collector.answer = () => ({
      partialSuccess: { rejectedSpans: 1, errorMessage: "too old for hunter-two" },
    });
    const env = {
      ...collector.env,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url.replace("//", "//me:hunter-one@"),
      OTEL_EXPORTER_OTLP_HEADERS: "x-key=Bearer%20hunter-two",
    };
    spooledSession(world).turn();
    const { code, stdout, stderr } = await forwardOnce(world, { env });
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("rejected 1 of 2 spans for good: too old for [redacted]");
    await forwardOnce(world, collector);
    expect(collector.requests).toMatchObject([{ headers: { "x-key": "Bearer hunter-two" } }]);

    const { forward } = homePaths(world.env);
    const stored = readdirSync(forward).map((name) => name + readFileSync(join(forward, name), "utf8"));
    expect([stdout, stderr, ...stored].join()).not.toContain("hunter");
  });
}

test("a backlog arrives once: through a failure, a size limit and two forwarders at a time", async ({
  world,
}) => {
  const collector = await startCollector(world);
  const session = spooledSession(world);
  for (let turns = 0; turns < 12; turns++) session.turn(99);
  collector.answer = () => (collector.requests.length > 1 ? { status: 401 } : undefined);
  expect((await forwardOnce(world, collector)).code).toBe(1);
  expect(collector.spans.length).toBeGreaterThan(0);

  collector.answer = (spans) => (spans.length > 200 ? { status: 413 } : undefined);
  await Promise.all([forwardOnce(world, collector), forwardOnce(world, collector)]);
  expect(collector.spans).toHaveLength(1200);
  expect(new Set(collector.spans.map(({ spanId }) => spanId)).size).toBe(1200);
});

test("a variable that the exporter would pass over is an error", async ({ world }) => {
  const collector = await startCollector(world);
  spooledSession(world).turn();
  for (const [name, value] of [
    ["OTEL_EXPORTER_OTLP_COMPRESSION", "zip"],
    ["OTEL_RESOURCE_ATTRIBUTES", "team=a,oops"],
  ]) {
    const result = await forwardOnce(world, { env: { ...collector.env, [name]: value } });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
  }
  expect(collector.requests).toEqual([]);
});
