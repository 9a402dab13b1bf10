import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redact, redactText } from "./redact";
import { cues, secretContexts, secretPatterns, tokenShapes } from "./redact-patterns";

// Samples are put together here, so that the repository holds nothing that looks like a credential.
const noise = (length) => "Zq7Xw2Lm9K".repeat(20).slice(0, length);
const secret = noise(14);
const pem = (edge) => `-----${edge} RSA ${"PRIVATE"} KEY-----`;

const tokens = {
  "Anthropic key": `sk-ant-api03-${noise(90)}`,
  "OpenAI key": `sk-proj-${noise(48)}`,
  "GitHub token": `ghp_${noise(36)}`,
  "GitLab token": `glpat-${noise(20)}`,
  "AWS key id": `AKIA${noise(16).toUpperCase()}`,
  "Google key": `AIza${noise(35)}`,
  "Slack token": `xoxb-1234-${noise(24)}`,
  "Stripe key": `sk_live_${noise(24)}`,
  "npm token": `npm_${noise(36)}`,
  "PyPI token": `pypi-AgE${noise(60)}`,
  "Hugging Face token": `hf_${noise(34)}`,
  "Groq or xAI key": `xai-${noise(80)}`,
  "SendGrid key": `SG.${noise(22)}.${noise(43)}`,
  "DigitalOcean token": `dop_v1_${"ab12".repeat(16)}`,
  "Docker token": `dckr_pat_${noise(27)}`,
  "Vault token": `hvs.${noise(30)}`,
  JWT: `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`,
};

/** `§` is where the secret stands. */
const contexts = {
  "private key": [],
  "password in a URL": ["psql postgres://app:§@db:5432/shop", "redis://:§@cache"],
  "webhook URL": [],
  "password of curl": ["curl -s -u admin:§ localhost"],
  "Authorization header": ['-H "Authorization: Basic §" -v', '{"Authorization": "token §"}'],
  "bearer token": ["send Bearer § along"],
  cookie: [],
  "quoted value": [
    '{"api_key": "§", "n": 1}',
    "const dbPassword = '§';",
    'export SECRET_KEY_BASE="§"',
    'env["API_KEY"] = "§"',
    "login --token '§' now",
  ],
  assignment: [
    "PGPASSWORD=§ psql",
    "DB_PASS=§\nPORT=80",
    "/x?access_token=§&page=2",
    "--api-key=§",
    "//registry/:_authToken=§",
    "Server=db;Password=§;Pooling=true",
  ],
  flag: ["gh auth --token § --verbose", "run --client-secret §"],
  "YAML or INI value": ["db:\n  password: §\n  port: 1", "aws_secret_access_key = §", "-H 'X-Api-Key: §'"],
};

test("every pattern has a sample", () => {
  expect(Object.keys(tokens)).toEqual(Object.keys(tokenShapes));
  expect(Object.keys(contexts)).toEqual(Object.keys(secretContexts));
});

const samples = [
  ...Object.values(tokens).map((token) => ["use\n§ here", token]),
  ...Object.values(contexts).flatMap((texts) => texts.map((text) => [text, secret])),
  ["a\n§\nb", `${pem("BEGIN")}\n${noise(64)}\n${noise(30)}==\n${pem("END")}`],
  ["https://hooks.slack.com/services/§ ok", `T01/B02/${noise(24)}`],
  ["-H 'Cookie: §' -v", `sid=${noise(20)}; theme=dark`],
  ["PASSWORD=§", "swordfish"],
  ["PASSWORD=§ run", "p@ss&w0rd!,x"],
  ["password: §\nuser: me", "swordfish"],
  ["password = '§' # mine", "correct horse battery"],
  ["mysql://root:§@db/shop", "p@ss:word"],
];

test.each(samples)("redacts %j, also as JSON text", (text, value) => {
  const [before, after] = [value, "[redacted]"].map((middle) => text.replace("§", middle));
  expect(redactText(before)).toBe(after);
  expect(redactText(after)).toBe(after);
  expect(redactText(JSON.stringify(before))).toBe(JSON.stringify(after));
});

test("a private key that was cut short goes too", () => {
  expect(redactText(`$ head id_rsa\n${pem("BEGIN")}\n${noise(64)}\n${noise(9)}`)).toBe(
    "$ head id_rsa\n[redacted]",
  );
});

test.each([
  "input_tokens: 100",
  "max_tokens=5 token_count=12345678",
  '{"session_id":"3f2b8c1e-7a4d-4e5f-9b6a-1c2d3e4f5a6b","tool_use_id":"toolu_01A09q90qw90lq917835lq9"}',
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "/home/me/task-management-dashboard-2024/src/token.ts:12:5",
  "PWD=/x OLDPWD=/y PASSWORD_FILE=/run/secrets/db",
  'TOKEN=$TOKEN API_KEY="$(cat key)" curl -H "Authorization: Bearer $TOKEN" -u me:$PASS',
  "token: {{ vault_token }}",
  "https://me:$PASSWORD@host http://localhost:3000/@scope/name git@github.com:me/x.git",
  "function login(password: string, token: Token): void {}",
  "const token = await next();\nconst secret = process.env.SECRET;\nif (token === other) {}",
  'Client(api_key=os.environ["KEY"], token=token, password=self.password)',
  'input("Password: ")',
  'password = ""',
  "The secret: test early. Bearer tokens expire, so pass the --token flag again.",
  "docker login --password-stdin --no-password host",
  `grep -l '${pem("BEGIN")}' *`,
])("leaves %j alone", (text) => expect(redactText(text)).toBe(text));

describe("in a JSON value", () => {
  test("a field is secret by its name", () => {
    const value = { env: { DB_PASSWORD: "a b", apiKey: "x", TOKEN: "$TOKEN" }, args: ["--token", "x", "go"] };
    expect(redact(value)).toEqual({
      env: { DB_PASSWORD: "[redacted]", apiKey: "[redacted]", TOKEN: "$TOKEN" },
      args: ["--token", "[redacted]", "go"],
    });
    expect(value.env.apiKey).toBe("x");
  });

  test("keys are redacted, and `__proto__` stays a key", () => {
    const text = (key) => `{"__proto__":{"${key}":1}}`;
    expect(JSON.stringify(redact(JSON.parse(text(tokens.JWT))))).toBe(text("[redacted]"));
  });

  test("all else is kept", () => {
    fc.assert(fc.property(fc.jsonValue(), (value) => void expect(redact(value)).toEqual(value)));
  });

  test("nesting deeper than the stack is cut", () => {
    const deep = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
    expect(JSON.stringify(redact(deep))).toContain("[redacted]");
  });
});

test("redacting twice changes nothing more", () => {
  const piece = fc.constantFrom("password", "--token", "=", ": ", " ", '"', '\\"', "\n", "Bearer ", secret);
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 10 }), (pieces) => {
      const once = redactText(pieces.join(""));
      expect(redactText(once)).toBe(once);
    }),
    { numRuns: 5000 },
  );
});

test("a text with no cue matches no pattern", () => {
  const names = ["password", "api_key", "DB_PASS", "--token", "authorization", "Cookie", "Bearer ", "curl x"];
  const marks = ["=", ":", " ", "\t", '"', '\\"', "]", "-", " -u ", " --user=", "://", "@", "me:", "a="];
  const piece = fc.constantFrom(...names, ...marks, ...marks, secret, secret, ...Object.values(tokens));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
      const text = pieces.join("");
      const matches = (patterns) => patterns.some((pattern) => text.search(pattern) >= 0);
      if (matches(secretPatterns)) expect(matches(cues), text).toBe(true);
    }),
    { numRuns: 20_000 },
  );
});
