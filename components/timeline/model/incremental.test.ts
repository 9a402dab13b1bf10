import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { noFilters } from "./filters";
import { createModelBuilder } from "./model";

/** Few ids, calls and agents, so that events come again and meet each other. */
const IDS = 40;
const id = fc.integer({ min: 1, max: IDS });
const kinds = [
  ...["UserPromptSubmit", "PreToolUse", "PreToolUse", "PostToolUse", "PostToolUseFailure", "hook.run"],
  ...["model.reply", "Stop", "stop.block", "SubagentStart", "loop.start", "env.export"],
];

/** Most events happen in the order of their ids, some with a silence between them. The others are late. */
const event = fc
  .record({
    id,
    lateMs: fc.oneof(
      fc.constant(0),
      fc.nat(3).map((steps) => steps * 20_000),
      fc.nat(400_000),
    ),
    kind: fc.constantFrom(...kinds),
    agentId: fc.constantFrom(null, null, null, "a1", "a2"),
    tool: fc.constantFrom(null, "Bash", "Edit"),
    toolUseId: fc.constantFrom(null, "t1", "t2", "t3"),
    failed: fc.constantFrom(0, 0, 1),
    durationMs: fc.option(fc.nat(200_000), { freq: 2 }),
    label: fc.constantFrom(null, "", "Explore"),
    hookEvent: fc.constantFrom("PreToolUse", "UserPromptSubmit", "Stop"),
    effect: fc.constantFrom(null, "denied", "context"),
  })
  .map(({ lateMs, ...rest }) => ({
    ...rest,
    ...(rest.kind !== "hook.run" && { hookEvent: null, effect: null }),
    setsUp: Number(rest.kind === "env.export"),
    at: 1e6 + rest.id * 20_000 - lateMs,
  }));

const finding = fc.record({
  kind: fc.constantFrom("loop-hijack", "hook-failed"),
  severity: fc.constantFrom("error", "warning"),
  victim: fc.constantFrom("victim", "other"),
  owner: fc.constantFrom("one", "two"),
  evidence: fc.array(id, { maxLength: 3 }),
  firstBlockId: id,
  freedAtId: fc.option(id),
});

const filterChoices = [
  noFilters,
  { ...noFilters, errors: true },
  { ...noFilters, changed: true },
  { ...noFilters, kind: ["tool", "Stop"], agent: ["main"] },
  { ...noFilters, range: { start: 1.3e6, end: 1.5e6 } },
];

/** Without findings or filters, an update keeps those of the one before. */
const update = fc.record({
  news: fc.uniqueArray(event, { selector: ({ id }) => id, maxLength: 5 }),
  findings: fc.option(fc.array(finding, { maxLength: 3 }), { freq: 2 }),
  filters: fc.option(fc.constantFrom(...filterChoices), { freq: 2 }),
});

/** All that can be read from a model, as plain data. */
function contentsOf(model, filters) {
  if (!model) return null;
  const { rowsMatching, rowsOfCall, rowOfEvent, scale, ...lists } = model;
  return {
    ...lists,
    agents: [...model.agents],
    scale: [scale.whole, scale.folds, scale.foldWidth],
    matching: rowsMatching(filters),
    calls: model.rows.map(({ head }) => rowsOfCall(head)),
    selections: Array.from({ length: IDS }, (_, index) => rowOfEvent(index + 1)),
  };
}

test.each([
  ["within", 1000],
  ["beyond", 6],
])("after any changes, %s what can be undone, the model equals one built from scratch", (_, undoDepth) => {
  const isSame = fc.property(fc.array(update, { minLength: 10, maxLength: 25 }), (updates) => {
    const builder = createModelBuilder("victim", undoDepth);
    const latest = new Map();
    let [findings, filters] = [[], noFilters];
    for (const next of updates) {
      [findings, filters] = [next.findings ?? findings, next.filters ?? filters];
      builder.add(next.news);
      for (const one of next.news) latest.set(one.id, one);

      const fresh = createModelBuilder("victim");
      fresh.add([...latest.values()]);
      deepStrictEqual(
        contentsOf(builder.build(findings), filters),
        contentsOf(fresh.build(findings), filters),
      );
    }
  });
  fc.assert(isSame, { seed: 1, numRuns: 60 });
});

test("new, late and enriched events near the end, and a new finding, lay out nothing before them", () => {
  const read = new Set();
  const outline = (id, at, kind, toolUseId = null) => ({
    ...{ id, at, toolUseId, agentId: null, tool: null, failed: 0, durationMs: null, label: "text" },
    get kind() {
      read.add(id);
      return kind;
    },
  });
  const builder = createModelBuilder("victim");
  const calls = { ...noFilters, kind: ["tool"] };
  builder.add(Array.from({ length: 10_000 }, (_, id) => outline(id, id * 10, "PreToolUse", `t${id}`)));
  const before = builder.build([]);
  before.rowsMatching(calls);
  expect(builder.build([])).toBe(before);

  read.clear();
  builder.add([
    outline(10_000, 100_000, "PostToolUse", "t9980"),
    outline(10_001, 99_905, "Stop"),
    outline(9995, 99_951, "PreToolUse", "t9995"),
  ]);
  const model = builder.build([{ kind: "hook-failed", severity: "error", evidence: [5] }]);
  expect(model.rowsMatching(calls)).toHaveLength(10_000);
  expect([...read].sort((a, b) => a - b).slice(0, 2)).toEqual([5, 9980]);
});
