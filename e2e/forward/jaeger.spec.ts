import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { createWorld, expect, test } from "@/e2e/support/world";
import { forwardOnce, guardedSession } from "./steps";

const program = fileURLToPath(new URL("../../.cache/jaeger/bin/jaeger-all-in-one", import.meta.url));

/** Held together, so that no two are the same. */
async function freeAddresses(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const addresses = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return addresses;
}

async function startJaeger(world) {
  const [zipkin, query, grpc, queryGrpc] = await freeAddresses(4);
  const any = "127.0.0.1:0";
  const addresses = {
    "collector.zipkin.host-port": zipkin,
    "query.http-server.host-port": query,
    "query.grpc-server.host-port": queryGrpc,
    "collector.grpc-server.host-port": grpc,
    "reporter.grpc.host-port": grpc,
    "collector.http-server.host-port": any,
    "admin.http.host-port": any,
    "http-server.host-port": any,
    "processor.jaeger-binary.server-host-port": any,
    "processor.jaeger-compact.server-host-port": any,
    "processor.zipkin-compact.server-host-port": any,
  };
  const args = Object.entries(addresses).map(([flag, address]) => `--${flag}=${address}`);
  // It would trace itself, to a fixed port.
  const { output } = world.start(program, args, { env: { JAEGER_DISABLED: "true" } });
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toContain('"status":"ready"');
  return {
    env: { OTEL_TRACES_EXPORTER: "zipkin", OTEL_EXPORTER_ZIPKIN_ENDPOINT: `http://${zipkin}/api/v2/spans` },
    async search(tags) {
      const start = String((Date.now() - 7 * 86_400_000) * 1000);
      const params = new URLSearchParams({ service: "hookscope", tags: JSON.stringify(tags), start });
      return (await (await fetch(`http://${query}/api/traces?${params}`)).json()).data ?? [];
    },
  };
}

const hostsIn = (traces) => [
  ...new Set(
    traces
      .flatMap(({ spans, processes }) => [...spans, ...Object.values(processes)])
      .flatMap(({ tags }) => tags.filter(({ key }) => key === "host.name").map(({ value }) => value)),
  ),
];

test("Jaeger tells which of two machines had a failing hook this week", async ({ world }) => {
  const missing = "Jaeger is missing: micromamba create -p .cache/jaeger -c conda-forge jaeger=1.31";
  if (!existsSync(program)) console.warn(`Skipped. ${missing}`);
  test.skip(!existsSync(program), missing);
  test.slow();

  const other = createWorld();
  world.defer(other.close);
  const machines = [
    { home: world, name: "sound", guard: "echo {}" },
    { home: other, name: "broken", guard: "exit 1" },
  ];
  for (const { home, guard } of machines) {
    await home.install();
    await guardedSession(home, guard);
  }
  const jaeger = await startJaeger(world);
  for (const { home, name } of machines) {
    const env = { ...jaeger.env, OTEL_RESOURCE_ATTRIBUTES: `host.name=${name}` };
    expect(await forwardOnce(home, { env })).toMatchObject({ code: 0 });
  }

  const hostsWith = (tags) => expect.poll(async () => hostsIn(await jaeger.search(tags)).sort());
  await hostsWith({ "hookscope.hook.event": "PreToolUse" }).toEqual(["broken", "sound"]);
  await hostsWith({ "hookscope.hook.verdict": "failed" }).toEqual(["broken"]);
  await hostsWith({ error: "true", "hookscope.finding.kind": "hook-failed" }).toEqual(["broken"]);
});
