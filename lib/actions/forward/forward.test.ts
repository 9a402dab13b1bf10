import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { scenarios } from "@/cli/demo/scenarios";
import { listEvents } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { recordDemo } from "@/e2e/support/data/demo-data";
import { createCourier } from "./courier";
import { createForwarder } from "./forward";

async function forwardAll(context, key) {
  const spans = [];
  const send = async (batch) => {
    spans.push(...batch);
    return { answer: { accepted: true, rejected: 0 } } as const;
  };
  const courier = createCourier({ send }, { name: key, patienceMs: 1, warn() {} });
  const forwarder = createForwarder(context, courier, { key, content: false, unfinished: true });
  await forwarder.forward(forwarder.head());
  return spans;
}

const idOf = ({ traceId, spanId }) => `${traceId}-${spanId}`;

test("the demo's spans hang together, quote no content, and outlast a rebuild", {
  tags: "slow",
}, async () => {
  const { world, context } = await recordDemo(scenarios);
  onTestFinished(() => {
    world.dismissStandIns();
    rmSync(world.root, { recursive: true, force: true, maxRetries: 5 });
  });
  const spans = await forwardAll(context, "first");

  const findings = listFindings(context.db).items;
  const ids = new Set(spans.map(idOf));
  expect(ids.size).toBe(spans.length);
  expect(spans.filter(({ name }) => name.startsWith("finding"))).toHaveLength(findings.length);
  const parents = spans.flatMap(({ traceId, parentId }) => (parentId ? { traceId, spanId: parentId } : []));
  const targets = [...parents, ...spans.flatMap(({ links = [] }) => links)];
  expect(targets.filter((target) => !ids.has(idOf(target)))).toEqual([]);

  const texts = listEvents(context.db)
    .items.flatMap(({ data }) => [
      data.prompt,
      data.text,
      data.stdout,
      data.stderr,
      data.context,
      data.reason,
    ])
    .concat(findings.map(({ summary }) => summary))
    .filter((text) => typeof text === "string" && text.length > 20);
  expect(texts.length).toBeGreaterThan(100);
  const sent = JSON.stringify(spans);
  expect(texts.filter((text) => sent.includes(JSON.stringify(text).slice(1, -1)))).toEqual([]);

  await context.ingest.rebuild();
  expect(new Set((await forwardAll(context, "second")).map(idOf))).toEqual(ids);
});
