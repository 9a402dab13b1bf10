import { expect, test } from "vitest";
import { withoutSecrets } from "./back-up-settings";

test.each([
  ["ANTHROPIC_API_KEY", "sk-ant-api03-0123456789abcdefghijklmnop"],
  ["DB_PASSWORD", "abc123"],
  ["WAREHOUSE", "correct horse battery"],
  ["ANTHROPIC_CUSTOM_HEADERS", "X-Team: a\nX-Gate: 4f9c"],
  ["NOTIFY", "https://chat.example/hooks/T01/B02/q8Zr"],
  ["ACCOUNT", 12345678901234],
])("a backup keeps no value of %s", (name, value) => {
  const text = (given) => `\uFEFF{\r\n\t"env": { "${name}":  ${JSON.stringify(given)} },"model":"opus"\r\n}`;
  expect(withoutSecrets(text(value))).toBe(text("[redacted]"));
  expect(withoutSecrets(text("[redacted]"))).toBe(text("[redacted]"));
});

test("a secret outside env goes too", () => {
  const hook = { type: "http", headers: { Authorization: "Bearer 0123456789abcdef" } };
  expect(withoutSecrets(JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }))).not.toContain(
    "0123456789",
  );
});

test("what is no secret keeps its bytes", () => {
  const text =
    '{"env": {"DEBUG": "1", "EDITOR": "v\\u0069m", "TOOLS": "/opt/outils é/bin"}, "cleanupPeriodDays": 30}';
  expect(withoutSecrets(text)).toBe(text);
});
