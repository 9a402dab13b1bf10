import { afterAll, expect, test, vi } from "vitest";

vi.stubGlobal("installed", { home: "/data", scripts: "/scripts" });
afterAll(() => vi.unstubAllGlobals());
const { expectRow, rowsAreRead } = await import("./lookout");

/** A client whose transcript gets one of these pieces between two looks. */
function clientWriting(sessionId, ...pieces) {
  const seen = { text: "", looks: 0, marks: [] };
  const $ = {
    env: { get: async () => undefined },
    session: { id: async () => sessionId, info: async () => ({ transcriptPath: "/session.jsonl" }) },
    clock: {
      after(_, act) {
        seen.text += (pieces[seen.looks++] ?? []).map((row) => `${JSON.stringify(row)}\n`).join("");
        setImmediate(act);
      },
    },
    fs: {
      stat: async () => ({ size: seen.text.length }),
      read: async (_, { offset, length }) => seen.text.slice(offset, offset + length),
      write: async (path) => seen.marks.push(path),
    },
  };
  return { $, seen };
}

async function call($) {
  await expectRow($, { door: "hook-context", origin: { kind: "hook", event: "PreToolUse" }, uuid: "guard" });
  await expectRow($, { door: "tool-result", origin: { kind: "tool" }, uuid: "result" });
  await rowsAreRead();
}

test("a Stop does not wait for the row of a silent hook, which is never written", async () => {
  const { $, seen } = clientWriting("quiet", [{ uuid: "result" }]);
  await call($);
  expect(seen).toMatchObject({ looks: 1, marks: [] });
});

test("a failure that is written late is still seen, and a formatter's is passed over", async () => {
  const failure = (hookEvent) => ({ attachment: { type: "hook_non_blocking_error", hookEvent } });
  const last = [failure("PreToolUse"), { uuid: "result" }];
  const { $, seen } = clientWriting("busy", [], [failure("PostToolUse")], last);
  await call($);
  expect(seen).toMatchObject({ looks: 3, marks: ["/data/notices/due/busy"] });
});
