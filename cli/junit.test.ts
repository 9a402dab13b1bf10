import { expect, test } from "vitest";
import { junitOf } from "./junit";

test("whatever a hook printed stays text, in characters that XML allows", () => {
  const said = '</failure>]]>"&\u0000\u001b[31m\ud800\uffff\r\n🔄';
  const result = { check: "hook", name: said, status: "failed", summary: said, details: [] };
  const xml = junitOf("a & b", [result], 1);
  const text = "&#60;/failure&#62;]]&#62;&#34;&#38;\\u0000\\u001b[31m\ufffd\ufffd\\u000d&#10;🔄";
  expect(xml).toContain(`name="${text}"><failure message="${text}">${text}</failure></testcase>`);
  expect(xml).toContain('<testsuite name="a &#38; b" tests="1" failures="1" errors="0" skipped="0"');
});
