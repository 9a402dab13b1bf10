import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { number, report, timed } from "./support/figures";
import { peek } from "./support/measure";
import { fillSpool } from "./support/spool";

const EVENTS = Number(process.env.BENCH_FORWARD_EVENTS ?? 1_000_000);
/** The spool has a limit. */
const AT_ONCE = 50_000;

test("Forwarding a backlog to a collector that accepts at once", async ({ world }) => {
  const server = createServer((request, response) => request.resume().on("end", () => response.end()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close());
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const probe = 'process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS));';
  const preload = `--require ${world.write(join(world.root, "peak.cjs"), probe)}`;

  let [spooled, seed] = [0, 0];
  for (const size of [EVENTS / 10, EVENTS]) {
    for (; spooled < size; spooled += Math.min(AT_ONCE, size - spooled)) {
      fillSpool(world, Math.min(AT_ONCE, size - spooled), ++seed);
      await world.list("findings");
    }
    // Each path is a destination of its own, and gets the whole log.
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `${endpoint}/${size}`, NODE_OPTIONS: preload };
    const { done } = world.start(world.bin, ["forward", "--once"], { env });
    const ms = await timed(() => done);
    const { code, stdout, stderr } = await done;
    expect(code, stderr).toBe(0);

    const events = Number(peek(world, "select count(*) from events"));
    const name = `${number(events)} events, as ${/Sent (.+) to/.exec(stdout)[1]}`;
    report({ name, value: events / (ms / 1000), unit: "events/s" });
    report({ name: "Peak memory", value: (Number(/peak (\d+)/.exec(stdout)[1]) * 1024) / 1e6, unit: "MB" });
  }
});
