import { readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { createWorld, expect, test } from "@/e2e/support/world";
import { homePaths } from "@/lib/home/paths";
import { bash, hold } from "@/lib/testing/script";
import { startCollector } from "./collector";
import { forwardOnce, guardedSession, named, spooledSession } from "./steps";

const ERROR = 2;
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const bytesOf = ({ requests }) => requests.map(({ body }) => body.toString()).join();
const idsOf = (spans) => spans.map(({ traceId, spanId }) => `${traceId}-${spanId}`).sort();

test("a real session is a trace in every protocol, with no content unless asked", async ({ world }) => {
  test.slow();
  await world.install({ args: ["--tap"] });
  const unasked = await startCollector(world);
  await guardedSession(world, `echo stderr-planted ${TOKEN} >&2; exit 1`, { env: unasked.env });
  const [{ id: sessionId }] = await world.list("sessions", { env: unasked.env });

  const traces = [];
  for (const protocol of ["http/protobuf", "http/json", "grpc"]) {
    const collector = await startCollector(world, protocol);
    const env = { ...collector.env, OTEL_RESOURCE_ATTRIBUTES: "team=pay%20ments" };
    expect(await forwardOnce(world, { env })).toMatchObject({ code: 0, stderr: "" });
    expect(bytesOf(collector)).not.toContain("planted");
    traces.push(collector.spans);
  }
  const [spans, ...others] = traces;
  for (const other of others) expect(other).toEqual(spans);
  expect(new Set(idsOf(spans)).size).toBe(spans.length);

  const [[turn], [call], [run], [finding]] = [
    "turn",
    "execute_tool Bash",
    "hook PreToolUse",
    "finding hook-failed",
  ].map((name) => named(spans, name));
  expect(turn.parentSpanId).toBeUndefined();
  expect(turn.resource).toMatchObject({
    "service.name": "hookscope",
    "host.name": hostname(),
    team: "pay ments",
  });
  expect(call).toMatchObject({ traceId: turn.traceId, parentSpanId: turn.spanId });
  expect(run).toMatchObject({ traceId: turn.traceId, parentSpanId: call.spanId, status: { code: ERROR } });
  expect(run.attributes).toMatchObject({ "process.exit.code": 1, "hookscope.hook.verdict": "failed" });
  expect(finding).toMatchObject({ status: { code: ERROR }, attributes: { "error.type": "hook-failed" } });
  expect(idsOf(finding.links)).toContain(idsOf([run])[0]);
  expect(idsOf(spans)).toEqual(expect.arrayContaining(idsOf(finding.links)));
  for (const span of [turn, call, run, finding]) {
    expect(span.attributes["session.id"]).toBe(sessionId);
    expect(BigInt(span.endTimeUnixNano)).toBeGreaterThanOrEqual(BigInt(span.startTimeUnixNano));
  }

  await world.hookscope("rebuild");
  const told = await startCollector(world);
  await forwardOnce(world, told, "--content");
  expect(idsOf(told.spans)).toEqual(idsOf(spans));
  for (const word of ["prompt", "input", "result", "reply", "stderr"])
    expect(bytesOf(told)).toContain(`${word}-planted`);
  expect(bytesOf(told)).not.toContain(TOKEN);

  await world.hookscope("rebuild");
  expect((await forwardOnce(world, told, "--content")).stdout).toMatch(/^Nothing new/);
  await world.hookscope("findings", "dismiss", finding.attributes["hookscope.finding.id"]);
  await forwardOnce(world, told, "--content");
  expect(told.spans.slice(spans.length)).toMatchObject([
    { traceId: finding.traceId, attributes: { "hookscope.finding.status": "dismissed" } },
  ]);
  expect(unasked.requests).toEqual([]);
});

test("a finding with no session links to its evidence", async ({ world }) => {
  world.write(join(world.project, ".claude/settings.json"), '{ "hooks": { "Stop": [ ');
  const collector = await startCollector(world);
  await forwardOnce(world, collector);
  const [finding] = named(collector.spans, "finding settings-invalid");
  expect(finding.attributes["session.id"]).toBeUndefined();
  expect(idsOf(finding.links)).toEqual(idsOf(named(collector.spans, "settings.change")));
});

test("a turn that was sent unfinished comes again under the same id", async ({ world }) => {
  const [collector, session] = [await startCollector(world), spooledSession(world)];
  session.fire("UserPromptSubmit", { prompt: "Build it" });
  session.fire("PreToolUse", { tool_name: "Bash", tool_use_id: "one" });
  await forwardOnce(world, collector);
  const early = collector.spans.splice(0);
  expect(early.map(({ attributes }) => attributes["hookscope.unfinished"])).toEqual([true, true]);

  session.fire("PostToolUse", { tool_name: "Bash", tool_use_id: "one" });
  session.fire("Stop");
  await forwardOnce(world, collector);
  expect(idsOf(collector.spans)).toEqual(idsOf(early));
  expect(collector.spans.filter(({ attributes }) => attributes["hookscope.unfinished"])).toEqual([]);
});

test("following sends a call when it returns, and its turn once, when that ends", async ({ world }) => {
  test.slow();
  await world.install();
  const collector = await startCollector(world);
  await world.start(world.bin, ["forward"], { env: collector.env }).printed(/Forwarding/);
  const names = () => collector.spans.map(({ name }) => name).filter((name) => !name.startsWith("hook"));

  const reply = hold();
  await world.claude({ script: [bash("true"), reply], allowed: "Bash" });
  await expect.poll(names, { timeout: 120_000 }).toEqual(["execute_tool Bash"]);
  reply.release();
  await expect.poll(names, { timeout: 120_000 }).toEqual(["execute_tool Bash", "turn"]);
});

test("two homes share no id, and a new database starts the cursor again", async ({ world }) => {
  const other = createWorld();
  world.defer(other.close);
  const collector = await startCollector(world);
  for (const home of [world, other]) {
    spooledSession(home, "same").call("same");
    await forwardOnce(home, collector);
  }
  expect(new Set(collector.spans.splice(0).flatMap(({ traceId, spanId }) => [traceId, spanId])).size).toBe(4);

  for (const suffix of ["", "-wal", "-shm"]) rmSync(homePaths(world.env).database + suffix, { force: true });
  spooledSession(world).turn(5);
  await forwardOnce(world, collector);
  expect(collector.spans).toHaveLength(6);
});

test("no other bundle holds any of OpenTelemetry", ({ world }) => {
  const holdsIt = (name) => readFileSync(join(dirname(world.bin), name), "utf8").includes("OTEL_EXPORTER");
  const bundles = ["forward.cjs", "hookscope.cjs", "hook.cjs", "worker.cjs", "reader.cjs", "library.cjs"];
  expect(bundles.filter(holdsIt)).toEqual(["forward.cjs"]);
});
