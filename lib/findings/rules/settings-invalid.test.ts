import { expect, test } from "vitest";
import { CONFIG, createHistory } from "@/lib/findings/testing/history";

test.each([
  ['{\n// why\n"hooks": {}}', /a comment at line 2.*none of its hooks run/],
  ['{"hooks": {},\r\n}', /a trailing comma at line 1/],
  ['{"permissions": {"allow": "Bash"}}', /"allow" that is a string.*so none of its hooks/],
  [
    { hooks: { PreToolUse: [{ matcher: {}, hooks: [] }] } },
    /"matcher" that is an object.*so none of its hooks/,
  ],
  [{ hooks: { Stop: [{ matcher: {}, hooks: [] }] } }, /so that hook does not run/],
])("the user's %j is one finding, until it is mended", (content, summary) => {
  const history = createHistory();
  history.settings({}, { source: "project" });
  history.settings(content, { source: "user" });
  expect(history.findings()).toMatchObject([
    { kind: "settings-invalid", project: CONFIG, summary: expect.stringMatching(summary) },
  ]);
  history.settings({ hooks: { _note: "fine" } }, { source: "user" });
  expect(history.findings()).toMatchObject([{ kind: "settings-invalid", status: "resolved" }]);
});
