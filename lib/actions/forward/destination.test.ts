import { expect, test } from "vitest";
import { destinationOf } from "./destination";

const ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";

test.each([
  [{ [ENDPOINT]: "https://a.test/otlp/" }, "https://a.test/otlp/v1/traces"],
  [{ [ENDPOINT]: " https://a.test?key=1\r" }, "https://a.test/v1/traces?key=1"],
  [
    { [ENDPOINT]: "https://a.test", OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "https://b.test/in" },
    "https://b.test/in",
  ],
  [{ [ENDPOINT]: "a.test:4317", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "https://a.test:4317/"],
  [{ [ENDPOINT]: "https://a.test", OTEL_TRACES_EXPORTER: "zipkin" }, "http://localhost:9411/api/v2/spans"],
  [{ [ENDPOINT]: "" }, "http://localhost:4318/v1/traces"],
])("%o leads to %s", (env, url) => {
  expect(destinationOf(env).url).toBe(url);
});

test.each([
  [ENDPOINT, "me:hunter2@a.test:4318"],
  [ENDPOINT, "https://me:hunter2%@a.test"],
  ["OTEL_EXPORTER_OTLP_HEADERS", "a=b,Authorization: hunter2"],
  ["OTEL_EXPORTER_OTLP_HEADERS", "a=hunter2%0Ab"],
  ["OTEL_EXPORTER_OTLP_TRACES_HEADERS", "cookie=a;hunter2"],
  ["OTEL_EXPORTER_OTLP_PROTOCOL", "http"],
  ["OTEL_EXPORTER_OTLP_TIMEOUT", "10s"],
  ["OTEL_TRACES_EXPORTER", "none"],
  ["OTEL_SDK_DISABLED", "true"],
])("%s=%s is refused by name, and no secret is quoted", (name, value) => {
  expect(() => destinationOf({ [name]: value })).toThrow(new RegExp(`^(?!.*hunter2).*${name}`));
});

test("a new password keeps the cursor, and a new address does not", () => {
  const keyOf = (url) => destinationOf({ [ENDPOINT]: url }).key;
  expect(keyOf("https://me:old@a.test")).toBe(keyOf("https://me:new@a.test/"));
  expect(keyOf("https://a.test")).not.toBe(keyOf("https://a.test/team"));
});
