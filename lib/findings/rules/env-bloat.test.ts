import { expect, test } from "vitest";
import { createHistory } from "@/lib/findings/testing/history";

test.each([
  ["export A=1\n".repeat(3), "warning", /exports A 3 times.*128 KiB/],
  ["export A=1\n".repeat(12_000), "error", /132 KB, and past 128 KiB/],
  [`export A=${"x".repeat(120_000)}`, "warning", /grown to 120 KB/],
  ['export A=1\nexport B="half', "error", /Line 2 .* is torn/],
])("a file that has grown or is torn (%#)", (text, severity, summary) => {
  const history = createHistory();
  history.envFiles(history.session(), { first: text });
  expect(history.findings()).toMatchObject([
    { kind: "env-bloat", status: "open", severity, summary: expect.stringMatching(summary) },
  ]);
});
