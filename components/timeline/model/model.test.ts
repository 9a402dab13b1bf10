import fc from "fast-check";
import { createLoader, createSerializer } from "nuqs/server";
import { describe, expect, test } from "vitest";
import { axisLabels } from "@/components/time-scale/axis-labels";
import { moveView, project } from "@/components/time-scale/scale";
import { ticksOf } from "@/components/time-scale/ticks";
import { timelineParams } from "@/components/timeline/params";
import { effectsOn, refusalOf } from "./answers";
import { hiddenBetween, noFilters, withSelection } from "./filters";
import { LANE_PADDING, LEVEL_HEIGHT, spanAt, visitVisible } from "./lanes";
import { createModelBuilder } from "./model";
import { relatedRows, triggerOf } from "./related";

const HOUR = 3_600_000;
const blank = { agentId: null, tool: null, toolUseId: null, failed: 0, durationMs: null };
/** Each is `[at, kind, fields]`, and ids count from 1. */
const eventsOf = (...list) =>
  list.map(([at, kind, fields], index) => ({ id: index + 1, at, kind, label: kind, ...blank, ...fields }));
function modelOf(events, findings = []) {
  const builder = createModelBuilder("victim");
  builder.add(events);
  return builder.build(findings);
}
const toRows = (events, findings?) => modelOf(events, findings).rows;
const lanesOf = (events) => modelOf(events).lanes;
const scaleOf = (times) => modelOf(eventsOf(...times.map((at) => [at, "Stop"]))).scale;
const hijack = (from, to) => ({
  kind: "loop-hijack",
  severity: "error",
  victim: "victim",
  evidence: [],
  firstBlockId: from.id,
  freedAtId: to?.id,
});
const ids = (spans) => spans.map(({ head }) => head.id);

describe("rows", () => {
  const run = (hookEvent, effect = null, fields = {}) => ({ hookEvent, effect, ...fields });

  test("a row has the runs that answer it, also those that were recorded before it", () => {
    const rows = toRows(
      eventsOf(
        [0, "hook.run", run("UserPromptSubmit", "context")],
        [2, "UserPromptSubmit"],
        [100, "PreToolUse", { toolUseId: "a" }],
        [101, "PreToolUse", { toolUseId: "b" }],
        [105, "hook.run", run("PreToolUse", "rewrote", { toolUseId: "b" })],
        [106, "hook.run", run("PreToolUse", "denied", { toolUseId: "b" })],
        [200, "Stop"],
        [205, "hook.run", run("Stop", "blocked")],
        [300, "model.reply"],
        [400, "hook.run", run("Stop", "halted")],
        [410, "SubagentStop", { agentId: "a1" }],
        [9000, "Stop"],
      ),
    ).filter(({ head }) => head.kind !== "hook.run");
    expect(rows.map(effectsOn)).toEqual([["context"], [], ["denied"], ["blocked"], [], [], ["halted"]]);
    expect(rows.flatMap((row) => refusalOf(row)?.id ?? [])).toEqual([6, 10]);
  });

  test("runs with no effect fold away, unless asked for or selected, and do not count as hidden", () => {
    const model = modelOf(
      eventsOf(
        [0, "UserPromptSubmit"],
        [1, "hook.run", run("UserPromptSubmit")],
        [2, "hook.run", run("UserPromptSubmit", "failed", { failed: 1 })],
        [10, "Stop"],
        [11, "hook.run", run("Stop", "blocked")],
      ),
    );
    const shown = (filters) => ids(model.rowsMatching({ ...noFilters, ...filters }));
    expect(shown({})).toEqual([1, 3, 4, 5]);
    expect(shown({ quiet: true })).toEqual([1, 2, 3, 4, 5]);
    expect(shown({ kind: ["hook.run"] })).toEqual([2, 3, 5]);
    expect(shown({ kind: ["hook.run", "Stop"] })).toEqual([2, 3, 4, 5]);
    expect(shown({ changed: true })).toEqual([4, 5]);
    expect(hiddenBetween(undefined, model.rows[3], { ...noFilters, changed: true })).toBe(2);
    expect(ids(withSelection(model.rowsMatching(noFilters), model.rows[1], noFilters))).toEqual([
      1, 2, 3, 4, 5,
    ]);
  });

  test("our own set-up is one row at each start, which a link to any of its steps finds", () => {
    const own = { setsUp: 1 };
    const model = modelOf(
      eventsOf(
        [0, "session.setup", own],
        [1, "SessionStart"],
        [2, "env.export", own],
        [3, "env.export"],
        [4, "env.export", own],
        [HOUR, "env.export", own],
      ),
    );
    expect(ids(model.rows)).toEqual([1, 2, 4, 6]);
    expect(ids([3, 5, 6].map(model.rowOfEvent))).toEqual([1, 1, 6]);
    expect(ids(model.rowsMatching({ ...noFilters, kind: ["env.export"] }))).toEqual([1, 4, 6]);
  });

  test("parallel calls are a row each, and a hook starts its duration before it was recorded", () => {
    const events = eventsOf(
      [0, "PreToolUse", { toolUseId: "a" }],
      [10, "PreToolUse", { toolUseId: "b" }],
      [20, "hook.run", { toolUseId: "a", durationMs: 15 }],
      [50, "PostToolUseFailure", { toolUseId: "b", failed: 1 }],
      [90, "PostToolUse", { toolUseId: "a", durationMs: 70 }],
      [95, "model.reply", { label: "" }],
      [99, "SomethingNew"],
    );
    expect(toRows(events)).toMatchObject([
      { start: 0, end: 90, result: { id: 5 }, wrong: false, durationMs: 70 },
      { start: 10, end: 50, result: { id: 4 }, wrong: true, durationMs: 40 },
      { start: 5, end: 20 },
      { head: { kind: "SomethingNew" } },
    ]);
  });

  test("a capture follows the order of time, although a transcript's events get later ids", () => {
    const events = eventsOf([0, "Stop"], [5, "stop.block", { id: 9 }], [8, "Stop"], [9, "Stop"]);
    const captured = (to) => toRows(events, [hijack(events[1], to)]).map((row) => row.captured);
    expect(captured(events[2])).toEqual([false, true, true, false]);
    expect(captured(undefined)).toEqual([false, true, true, true]);
  });

  test("an enriched event replaces what was known, and moves to its new time", () => {
    const [first, second] = eventsOf([1, "Stop"], [2, "Stop"]);
    const enriched = { ...first, at: 3 };
    const builder = createModelBuilder("victim");
    builder.add([first, second]);
    builder.add([enriched]);
    expect(builder.build([]).rows.map(({ head }) => head)).toEqual([second, enriched]);
  });

  test("a block is related to its own Stop and hook, and a hook's input is its event", () => {
    const model = modelOf(
      eventsOf(
        [0, "Stop"],
        [50, "model.reply"],
        [100, "Stop"],
        [140, "stop.block"],
        [141, "hook.run", { durationMs: 45 }],
        [300, "model.reply"],
        [400, "Stop"],
      ),
    );
    expect(ids(relatedRows(model, model.rows[3]))).toEqual([3, 5]);
    expect(triggerOf(model, model.rows[4], "Stop").id).toBe(3);
  });
});

describe("lanes", () => {
  test("a turn lasts to its last Stop, and each block begins an iteration", () => {
    const events = eventsOf(
      [0, "UserPromptSubmit"],
      [10, "Stop"],
      [11, "stop.block"],
      [20, "Stop"],
      [21, "stop.block"],
      [30, "Stop"],
      [90, "Notification"],
      [100, "UserPromptSubmit"],
    );
    const [turns, iterations] = modelOf(events, [hijack(events[4], events[5])]).lanes.map(({ tracks }) =>
      tracks.flatMap(({ spans }) => spans),
    );
    expect({ turns, iterations }).toMatchObject({
      turns: [
        { start: 0, end: 30 },
        { start: 100, title: "Turn 2" },
      ],
      iterations: [
        { start: 11, end: 21, title: "Iteration 2" },
        { start: 21, end: 30, title: "Foreign iteration 1" },
      ],
    });
  });

  test("the hooks of one event stack, with or without a duration, and each can be hit", () => {
    const events = eventsOf(
      [500, "hook.run", { durationMs: 400 }],
      [500, "hook.run"],
      [501, "hook.run"],
      [900, "hook.run"],
      [1000, "Stop", { agentId: "a1" }],
    );
    const lanes = lanesOf(events);
    expect(lanes.map(({ name }) => name)).toEqual(["Hooks", "a1"]);
    const projection = project(scaleOf([0, 1000]), { start: 0, end: 1000 }, 1000);
    const hit = (x, level) => spanAt(lanes, projection, x, LANE_PADDING + level * LEVEL_HEIGHT + 5)?.head.id;
    expect([hit(499, 0), hit(499, 1), hit(499, 2), hit(902, 0), hit(700, 0)]).toEqual([
      1,
      2,
      3,
      4,
      undefined,
    ]);
  });

  test("a crowd is drawn by the pixel, and never hides its one failure", () => {
    const events = Array.from({ length: 20_000 }, (_, id) => ({
      ...blank,
      id,
      at: id * 100,
      kind: "hook.run",
      failed: Number(id === 777),
    }));
    const scale = scaleOf(events.map(({ at }) => at));
    const drawn = [];
    for (const track of lanesOf(events)[0].tracks)
      visitVisible(track, project(scale, scale.whole, 500), (span) => drawn.push(span));
    expect(drawn.length).toBeGreaterThan(200);
    expect(drawn.length).toBeLessThan(300);
    expect(ids(drawn).at(-1)).toBe(777);
  });
});

describe("time", () => {
  const scales = fc.array(fc.oneof(fc.nat(2000), fc.nat(48 * HOUR)), { minLength: 1 }).map((gaps) => {
    let time = 1_800_000_000_000;
    return scaleOf(gaps.map((gap) => (time += gap)));
  });
  const share = fc.double({ min: 0, max: 1, noNaN: true });

  test("an hour's pause does not squash a two-second burst, and has no tick", () => {
    const scale = scaleOf([0, 2000, HOUR, HOUR + 2000]);
    const projection = project(scale, scale.whole, 1000);
    const [start, left, right] = [0, 2000, HOUR].map(projection.xOf);
    expect(left - start).toBeGreaterThan(450);
    expect(ticksOf(scale, projection).length).toBeGreaterThan(4);
    expect(ticksOf(scale, projection).filter(({ x }) => x > left + 1 && x < right - 1)).toEqual([]);
  });

  function labelsOf(times, width = 1000, viewOf = (scale) => scale.whole) {
    const model = modelOf(eventsOf(...times.map((at) => [at, "Stop"])));
    const projection = project(model.scale, viewOf(model.scale), width);
    return axisLabels(model, projection, (text) => text.length * 6).sort((a, b) => a.left - b.left);
  }
  const noon = +new Date(2026, 2, 2, 12, 0, 0, 337);

  test.each([
    [5, 0],
    [12, 0],
    [12, 40],
    [300, 900],
  ])("%i calls of %i ms, 100 s apart, have times all along the axis", (length, ms) => {
    const times = Array.from({ length }, (_, nth) => noon + nth * 100_000).flatMap((at) => [at, at + ms]);
    expect(labelsOf(times).filter(({ text }) => text.includes(":")).length).toBeGreaterThanOrEqual(5);
  });

  test("each day with events is named, where it begins", () => {
    const hours = [0, 0.001, 24, 24.001, 96, 96.001];
    const days = labelsOf(hours.map((hour) => noon + hour * HOUR)).filter(({ isDay }) => isDay);
    expect(days.map(({ text }) => text)).toEqual(["2 Mar 12:00:00", "3 Mar 12:00:00", "6 Mar 12:00:00"]);
    expect(labelsOf([noon, noon + HOUR]).filter(({ isDay }) => isDay)).toEqual([]);
  });

  test("any view has a time on its axis, and no label touches another or an edge", () => {
    const gaps = fc.array(fc.oneof(fc.nat(2000), fc.nat(200_000), fc.nat(48 * HOUR)), { minLength: 1 });
    const widths = fc.integer({ min: 280, max: 2000 });
    const fits = fc.property(gaps, widths, share, share, (gaps, width, factor, anchor) => {
      let time = noon;
      const times = gaps.map((gap) => (time += gap));
      const labels = labelsOf(times, width, (scale) => moveView(scale, scale.whole, { factor, anchor }));
      expect(labels.some(({ line }) => line !== undefined)).toBe(true);
      const edges = [0, ...labels.flatMap(({ left, right }) => [left, right]), width];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    });
    fc.assert(fits, { seed: 1 });
  });

  test("the scale can be inverted everywhere", () => {
    const inverts = fc.property(scales, share, ({ whole, timeAt, positionOf }, part) => {
      const time = whole.start + part * (whole.end - whole.start);
      expect(timeAt(positionOf(time))).toBeCloseTo(time, 1);
    });
    fc.assert(inverts, { seed: 1 });
  });

  test("zooming holds the time under the pointer still, and panning stays inside the session", () => {
    const holds = fc.property(scales, share, (scale, anchor) => {
      const view = moveView(scale, scale.whole, { factor: 0.6, anchor });
      const time = project(scale, scale.whole, 1).timeAt(anchor);
      expect(project(scale, view, 1).xOf(time)).toBeCloseTo(anchor, 2);
      expect(moveView(scale, view, { shift: 9 }).end).toBeCloseTo(scale.whole.end, 1);
      expect(moveView(scale, view, { factor: 9 })).toBe(scale.whole);
    });
    fc.assert(holds, { seed: 1 });
  });
});

test("the parameters survive the URL, nonsense in it is dropped, and a range keeps what overlaps it", () => {
  const [load, serialize] = [createLoader(timelineParams), createSerializer(timelineParams)];
  const params = {
    event: 7,
    zoom: { start: 1.25, end: 20 },
    range: { start: 5, end: 9 },
    kind: ["tool", "Stop"],
    tool: ["a&b"],
    agent: ["main"],
    errors: true,
    changed: true,
    quiet: true,
  };
  expect(serialize(params)).toBe(
    "?event=7&zoom=1.25-20&range=5-9&kind=tool&kind=Stop&tool=a%26b&agent=main&errors=1&changed=1&quiet=1",
  );
  expect(load(serialize(params))).toEqual(params);
  expect(load("event=x&range=9-5&zoom=1e9-x&errors=no&tool=")).toEqual({
    event: null,
    zoom: null,
    ...noFilters,
  });
  const model = modelOf(eventsOf([4, "Stop"], [20, "hook.run", { durationMs: 19 }]));
  expect(ids(model.rowsMatching({ ...noFilters, range: params.range }))).toEqual([2]);
});

test("the fingerprint has the first event, and each movable one once", () => {
  const builder = createModelBuilder("victim");
  const events = eventsOf([5, "task.write"], [2, "Stop"], [9, "json.rejected"]);
  builder.add(events);
  builder.add([{ ...events[0], at: 6 }]);
  expect(builder.fingerprint()).toEqual({ firstId: 2, movable: 2 });
});
