import { validateHeaderName, validateHeaderValue } from "node:http";
import { Refusal } from "@/domain/errors";
import { formatList } from "@/domain/text/format";
import { hashId } from "@/domain/text/hash";
import type { Env } from "@/lib/platform/env";
import { attempt } from "@/lib/platform/files";

/*
 * The exporters read the same variables, but pass over a bad value: a mistyped endpoint would send to localhost.
 * No message here quotes an address or a header, since either may hold a secret.
 */

export interface Destination {
  protocol: "http/protobuf" | "http/json" | "grpc" | "zipkin";
  url: string;
  timeoutMs: number;
  /** For messages. */
  name: string;
  /** Names its cursor. A new password or header is not a new destination. */
  key: string;
  /** What must not be printed, even where a backend quotes it. */
  secrets: string[];
}

interface Variable {
  name: string;
  value: string;
}

/** Those that are set. An empty one is not. */
const variables = (env: Env, ...names: string[]): Variable[] =>
  names.map((name) => ({ name, value: env[name]?.trim() ?? "" })).filter(({ value }) => value !== "");

/** The one for traces, which counts for more, and the one for every signal. */
const otlpVariables = (env: Env, suffix: string) =>
  variables(env, `OTEL_EXPORTER_OTLP_TRACES_${suffix}`, `OTEL_EXPORTER_OTLP_${suffix}`);

export function destinationOf(env: Env): Destination {
  if (env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true")
    throw new Refusal("OTEL_SDK_DISABLED is true, so nothing may be sent. Unset it for this command.");

  const isZipkin = oneOf(variables(env, "OTEL_TRACES_EXPORTER"), ["otlp", "zipkin"]) === "zipkin";
  const protocol = isZipkin
    ? "zipkin"
    : oneOf(otlpVariables(env, "PROTOCOL"), ["http/protobuf", "http/json", "grpc"]);
  const url = endpointOf(env, protocol);
  const headers = isZipkin ? [] : otlpVariables(env, "HEADERS").flatMap(headerValuesOf);
  const login = [url.username, url.password].map((part) => decoded(part) ?? part);
  return {
    protocol,
    url: url.href,
    timeoutMs: timeoutOf(
      isZipkin ? variables(env, "OTEL_EXPORTER_ZIPKIN_TIMEOUT") : otlpVariables(env, "TIMEOUT"),
    ),
    name: url.origin,
    key: hashId(url.origin, url.pathname),
    secrets: [
      ...headers.flatMap((value) => value.split(" ")),
      ...(url.username || url.password ? [...login, Buffer.from(login.join(":")).toString("base64")] : []),
      ...url.searchParams.values(),
    ].filter((secret) => secret.length > 3),
  };
}

/** The first choice is the default. */
function oneOf<const Choice extends string>([set]: Variable[], choices: [Choice, ...Choice[]]): Choice {
  if (!set) return choices[0];
  const choice = choices.find((each) => each === set.value.toLowerCase());
  if (choice) return choice;
  throw new Refusal(`${set.name} is "${set.value}". Set it to one of ${formatList(choices)}.`);
}

const standardEndpoints = {
  "http/protobuf": "http://localhost:4318/v1/traces",
  "http/json": "http://localhost:4318/v1/traces",
  grpc: "http://localhost:4317",
  zipkin: "http://localhost:9411/api/v2/spans",
};

function endpointOf(env: Env, protocol: Destination["protocol"]): URL {
  const [set] =
    protocol === "zipkin" ? variables(env, "OTEL_EXPORTER_ZIPKIN_ENDPOINT") : otlpVariables(env, "ENDPOINT");
  if (!set) return new URL(standardEndpoints[protocol]);

  const isInsecure = otlpVariables(env, "INSECURE")[0]?.value.toLowerCase() === "true";
  const scheme = protocol !== "grpc" || set.value.includes("://") ? "" : isInsecure ? "http://" : "https://";
  const url = URL.canParse(scheme + set.value) ? new URL(scheme + set.value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || decoded(url.username + url.password) === undefined)
    throw new Refusal(
      `${set.name} is not an http or https URL. It looks like ${standardEndpoints[protocol]}.`,
    );
  if (set.name === "OTEL_EXPORTER_OTLP_ENDPOINT" && protocol !== "grpc")
    url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  return url;
}

function timeoutOf([set]: Variable[]): number {
  if (!set) return 10_000;
  if (/^[1-9]\d{0,8}$/.test(set.value)) return Number(set.value);
  throw new Refusal(`${set.name} is "${set.value}". Set it to a number of milliseconds, such as 10000.`);
}

const decoded = (text: string) => attempt(() => decodeURIComponent(text));

function headerValuesOf({ name, value }: Variable): string[] {
  const entries = value.split(",").filter((entry) => entry.trim() !== "");
  return entries.map((entry, index) => {
    try {
      // The exporters would drop whatever follows a semicolon.
      const [, header = "", text = ""] = /^([^=;]+)=([^;]+)$/.exec(entry.trim()) ?? [];
      validateHeaderName(decodeURIComponent(header.trim()));
      validateHeaderValue("header", decodeURIComponent(text));
      return decodeURIComponent(text.trim());
    } catch {
      throw new Refusal(
        `Entry ${index + 1} of ${name} is not a header. Write name=value, with any comma, semicolon or % in the value percent-encoded.`,
      );
    }
  });
}
