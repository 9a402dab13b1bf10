import { expect, test } from "vitest";
import { toRows } from "./rows";

const event = (id, ms, kind, rest = {}) => ({
  id,
  at: new Date(ms),
  kind,
  label: kind,
  toolUseId: null,
  failed: false,
  durationMs: null,
  ...rest,
});

test("parallel tool calls are a row each, with their own result and duration", () => {
  const rows = toRows(
    [
      event(1, 0, "PreToolUse", { toolUseId: "a" }),
      event(2, 10, "PreToolUse", { toolUseId: "b" }),
      event(3, 20, "hook.run", { toolUseId: "a" }),
      event(4, 50, "PostToolUseFailure", { toolUseId: "b", failed: true }),
      event(5, 90, "PostToolUse", { toolUseId: "a", durationMs: 70 }),
    ],
    [],
  );
  expect(rows).toMatchObject([
    { eventIds: [1, 5], failed: false, durationMs: 70 },
    { eventIds: [2, 4], failed: true, durationMs: 40 },
    { eventIds: [3] },
  ]);
});

test("a capture follows the order of time, although a transcript's events get later ids", () => {
  const events = [event(1, 0, "Stop"), event(9, 5, "stop.block"), event(2, 8, "Stop"), event(3, 9, "Stop")];
  const captured = (to) => toRows(events, [{ from: events[1], to }]).map((row) => row.captured);
  expect(captured(events[2])).toEqual([false, true, true, false]);
  expect(captured(undefined)).toEqual([false, true, true, true]);
});

test("a reply with no text has a row only when a link selects it", () => {
  const events = [event(1, 0, "model.reply", { label: "" })];
  expect(toRows(events, [])).toHaveLength(0);
  expect(toRows(events, [], 1)).toHaveLength(1);
});
