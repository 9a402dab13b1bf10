import { structuredPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { noise, noiseBytes, privateKey, tokenLike } from "@/e2e/support/data/secrets";
import { redact } from ".";
import { isSecretFile, secretFiles } from "./secret-files";

const secret = noise(20);

/** The JSON of what is kept, which must be the same in a hook's input, and after a second call. */
function kept(value) {
  const once = redact(value);
  expect(redact(once)).toEqual(once);
  if (typeof value === "object") expect(JSON.parse(redact(JSON.stringify(value)))).toEqual(once);
  return JSON.stringify(once);
}

const call = (tool_name, tool_input, tool_response?) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  tool_response,
});
const read = (filePath, content) =>
  call("Read", { file_path: filePath }, { type: "text", file: { filePath, content } });
const bash = (command, stdout = "") => call("Bash", { command }, { stdout });
function edit(filePath, originalFile, oldString, newString) {
  const { hunks } = structuredPatch("", "", originalFile, originalFile.replace(oldString, newString));
  const response = { filePath, oldString, newString, originalFile, structuredPatch: hunks };
  return call("Edit", { file_path: filePath, old_string: oldString, new_string: newString }, response);
}

describe("a private key", () => {
  const { pem, body, publicKey } = privateKey();
  const lines = pem.trim().split("\n");
  const each = (dress, some = lines) => some.map(dress).join("\n");

  test.each([
    ["whole", pem],
    ["with CRLF", pem.replaceAll("\n", "\r\n")],
    ["on one line", pem.replaceAll("\n", " ")],
    ["with no breaks", pem.replaceAll("\n", "")],
    ["in JSON text", `log: ${JSON.stringify(JSON.stringify(pem))}`],
    [
      "encrypted",
      pem.replace("\n", `\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${tokenLike("<32x>")}\n\n`),
    ],
    ["numbered", each((line, n) => `${String(n).padStart(6)}→${line}`)],
    ["found by grep", each((line, n) => `deploy/keys/ci:${n}:${line}`)],
    ["in a log", each((line) => `2026-01-02T03:04:05Z api | ${line}`)],
    ["in a diff", each((line) => `+${line}`)],
    ["in a comment", each((line) => `// ${line}`)],
    ["as joined strings", each((line) => `  "${line}\\n" +`)],
    ["without its start", each((line) => line, lines.slice(5))],
    ["without either end", each((line, n) => `${n}\t${line}`, lines.slice(5, 9))],
    ["as its last two lines", `${body[3].slice(0, 24)}\n${lines.at(-1)}`],
    ["as one line of its body", body[7]],
    ["as a list", { source: lines }],
    ["added by an Edit", edit("/shop/keys.ts", "const key = `\nTODO\n`;\n", "TODO", pem)],
    ["replaced by a Write", edit("/shop/deploy", pem, pem, privateKey(1024).pem)],
    [
      "read from an offset",
      read(
        "/shop/deploy",
        each((line) => line, lines.slice(20)),
      ),
    ],
  ])("goes %s", (_, value) => {
    const json = kept(value);
    expect(body.filter((line) => json.includes(line.slice(1, 13)))).toEqual([]);
  });

  test("takes nothing around it along", () => {
    expect(redact(`before\n${pem}after`)).toBe("before\n[redacted]\nafter");
    expect(redact(`$ head key\n${lines.slice(0, 3).join("\n")}\ndone`)).toBe("$ head key\n[redacted]\ndone");
  });

  test.each([
    ["a mention", `if (text.startsWith("${lines[0]}")) {\n${"  handleTheKeyWithCare(text);\n".repeat(400)}}`],
    [
      "a mention of both ends",
      `const head = "${lines[0]}";\nconst size = 64;\nconst foot = "${lines.at(-1)}";`,
    ],
    ["a mention before a hash", `${lines[0]} was added in\n${tokenLike("<40x>")}\n`],
    ["a public key", publicKey.export({ type: "spki", format: "pem" })],
    ["hashes", `${tokenLike("<64x>")}\n"integrity": "sha384-${noise(64)}"\nsha512-${noise(86)}==`],
  ])("is not seen in %s", (_, text) => expect(redact(text)).toBe(text));
});

describe("a file that exists to hold secrets", () => {
  test.each(Object.entries(secretFiles))("is known: %s", (_, [, sample]) =>
    expect(isSecretFile(sample)).toBe(true),
  );

  test.each(["src/env.ts", "process.env", "src/.env.d.ts", "id_rsa.pub", "docs/secrets.md", "config.json"])(
    "is not %s",
    (path) => expect(isSecretFile(path)).toBe(false),
  );

  const dotenv = `\uFEFF# Mail\r\nMAILER=${secret}\r\nexport REGION="two words"\r\n# OLD=${secret}\r\nEMPTY=\r\n`;

  test.each([
    [".env.local", dotenv, "\uFEFF# Mail\r\nMAILER=§\r\nexport REGION=§\r\n# OLD=§\r\nEMPTY=\r\n"],
    [
      ".netrc",
      "machine a.example\n  login me\n  password plain",
      "machine a.example\n  login me\n  password §",
    ],
    [".pgpass", "db:7000:shop:app:plain", "db:7000:shop:app:§"],
    [
      ".docker/config.json",
      '{\n "auths": {\n  "a.io": { "auth": "plain" }\n }\n}',
      '{\n "auths": {\n  "a.io": { "auth": "§" }\n }\n}',
    ],
    [
      ".kube/config",
      "users:\n- user:\n    client-key-data: plain",
      "users:\n- user:\n    client-key-data: §",
    ],
    [".aws/credentials", "[default]\nsession = plain", "[default]\nsession = §"],
    ["server.pem", "abcd\nefg=", "§\n§"],
    [".vault-token", "plain", "§"],
  ])("keeps its names and loses its values: %s", (name, content, expected) => {
    const text = expected.replaceAll("§", "[redacted]");
    expect(redact(read(`/home/é b/${name}`, content)).tool_response.file.content).toBe(text);
    expect(redact(bash(`cd api && cat ~/${name}`, content)).tool_response.stdout).toBe(text);
  });

  test.each([
    ["Write", call("Write", { file_path: "/shop/.env", content: dotenv })],
    ["Edit", edit("/shop/.env", dotenv, "two words", "three")],
    [
      "an Edit of the value alone",
      call("Edit", { file_path: "/shop/.env", old_string: secret, new_string: "x" }),
    ],
    [
      "MultiEdit",
      call("MultiEdit", { file_path: ".env", edits: [{ old_string: "A=1", new_string: `A=${secret}` }] }),
    ],
    ["Grep", call("Grep", { pattern: "M", path: "/shop/.env" }, { content: `2:MAILER=${secret}` })],
    ["Grep of a folder", call("Grep", { pattern: "M" }, { content: `api/.env:2:MAILER=${secret}` })],
    ["an MCP tool", call("mcp__fs__read", { path: "/shop/.env" }, [{ type: "text", text: dotenv }])],
    ["a result without its call", { ...read("/shop/.env", dotenv), tool_input: undefined }],
    ["a call that waits for its result", { calls: { a: { input: { file_path: ".env", content: dotenv } } } }],
    ["a pipe", bash("grep MAILER .env | cut -d= -f2", secret)],
    ["one command of several", bash("ls; cat -n .env", `src\n     1\tMAILER=${secret}`)],
    ["echo", bash(`echo "MAILER=${secret}" >> .env`)],
    ["sed", bash(`sed -i 's/^MAILER=.*/MAILER=${secret}/' .env`)],
    ["a here-document", bash(`cat > .env <<'EOF'\nMAILER=${secret}\nEOF\nnpm test`)],
  ])("is known in %s", (_, value) => expect(kept(value)).not.toMatch(new RegExp(`${secret}|two words`)));

  test("is known in a payload that was cut short", () => {
    expect(kept(JSON.stringify(read("/shop/.env", dotenv)).slice(0, -9))).not.toContain(secret);
  });

  test.each([
    bash("source .env && npm test", "Tests: 12 passed\nDone in 3 s"),
    bash("ls -la .env", "-rw------- 1 me me 120 Jan 2 .env"),
    bash("grep .env .gitignore", ".env\n.env.local"),
    bash("grep -rn process.env src", "src/a.ts:1:port=process.env.PORT"),
    read("/shop/settings.ini", "region=north"),
  ])("takes nothing from $tool_input", (value) => expect(redact(value)).toBe(value));
});

describe("in a JSON value", () => {
  test("a field is secret by its name", () => {
    const value = { env: { DB_PASSWORD: "a b", apiKey: "x", TOKEN: "$TOKEN" }, args: ["--token", "x", "go"] };
    expect(redact(value)).toEqual({
      env: { DB_PASSWORD: "[redacted]", apiKey: "[redacted]", TOKEN: "$TOKEN" },
      args: ["--token", "[redacted]", "go"],
    });
    expect(value.env.apiKey).toBe("x");
  });

  test.each([
    { name: "JWT_KEY", value: secret },
    { headers: { Authorization: `Bearer ${secret}` } },
    { kind: "Secret", data: { db: secret } },
    { kty: "EC", d: secret },
    edit("/shop/app.yaml", `- name: DB_PASSWORD\n  value: ${secret}\n`, secret, "$NEW"),
    bash(`TOKEN=${secret} ./login`, `signed in with ${secret}.`),
  ])("a secret is told by what is around it: %#", (value) => expect(kept(value)).not.toContain(secret));

  test("keys are redacted, and `__proto__` stays a key", () => {
    const text = (key) => `{"__proto__":{"${key}":1}}`;
    expect(JSON.stringify(redact(JSON.parse(text(tokenLike("ghp_<36>")))))).toBe(text("[redacted]"));
  });

  test("all else is kept", () => {
    fc.assert(
      fc.property(fc.jsonValue(), (value) => void expect(redact(value)).toBe(value)),
      { seed: 1 },
    );
  });

  test("nesting deeper than the stack is cut", () => {
    const deep = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
    expect(JSON.stringify(redact(deep))).toContain("[redacted]");
  });
});

test.each([
  ["password: hunter2", "password: [redacted]"],
  ["password: Summer-2024!", "password: [redacted]"],
  ["password: correct-horse-battery-staple", "password: [redacted]"],
  ["password: xkqzvbtrw", "password: [redacted]"],
  ['password: "marmalade"', 'password: "[redacted]"'],
  ["DB_PASSWORD=marmalade", "DB_PASSWORD=[redacted]"],
  ["mysql -pmarmalade", "mysql -p[redacted]"],
])("a task keeps no secret that can be told from a word: %s", (description, expected) => {
  expect(redact({ description })).toEqual({ description: expected });
});

test.each([
  'mongosh "mongodb://db/shop" -u app -p §',
  "aws ssm put-parameter --name /app/db --type SecureString --value §",
  "aws ssm put-parameter --name /app/db --value § --type SecureString",
  "fly secrets set STRIPE=§ MAILER=§ --app shop",
  "wpa_passphrase office §",
  "nmcli dev wifi connect office password §",
  "mc alias set store http://localhost:9000 admin §",
])("a tool's own place for a secret: %s", (command) => {
  expect(redact(command.replaceAll("§", "marmalade"))).toBe(command.replaceAll("§", "[redacted]"));
});

test("a secret file's settings are told from the other output of a command", () => {
  const shown = (value) => bash("echo 'Status: ready'; cat secrets.yml", `Status: ready\nstripe: ${value}`);
  expect(redact(shown("Zq8k1m4TvX7pL2wd"))).toEqual(shown("[redacted]"));
});

test("a task that is kept as its file's text keeps its wording, and only that", () => {
  const file = (note) => JSON.stringify({ subject: "TODO secret: rotate", note }, null, 2);
  expect(redact(file("password: marmalade"))).toBe(file("password: [redacted]"));
});

test("a hook that repeats a secret file's values loses them", () => {
  const write = call("Write", { file_path: ".env.production", content: 'A="marmalade"\nB=production\n' });
  const run = redact({ input: JSON.stringify(write), stdout: "", stderr: "Refused marmalade in A" });
  expect(run.stderr).toBe("Refused [redacted] in A");
  expect(JSON.parse(run.input).tool_input.file_path).toBe(".env.production");
});

describe("a body in base64 leaves its type and size", () => {
  const data = noiseBytes(30_000).toString("base64");
  const png = Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), noiseBytes(29_992)]).toString("base64");

  test.each([
    ["image/webp", (base64) => ({ type: "image", file: { base64, type: "image/webp" } })],
    ["application/pdf", (data) => ({ source: { type: "base64", media_type: "application/pdf", data } })],
    ["audio/wav", (data) => [{ type: "audio", data, mimeType: "audio/wav" }]],
    ["text/csv", (blob) => ({ resource: { blob, mimeType: "text/csv" } })],
    ["base64", (text) => ({ stdout: `ok\n${text}\nok` })],
  ])("%s", (type, holding) => {
    expect(kept(holding(data))).toBe(JSON.stringify(holding(`[${type}, 30 KB, not stored]`)));
  });

  test("in a data: URL, wrapped, and of many megabytes", () => {
    expect(redact(`<img src="data:image/avif;base64,${data}">`)).toBe(
      '<img src="[image/avif, 30 KB, not stored]">',
    );
    expect(redact(`${png.replace(/.{76}/g, "$&\n")}\n$ ls`)).toBe("[image/png, 30 KB, not stored]\n$ ls");
    expect(redact(`see ${png.repeat(400)}`)).toBe("see [image/png, 12 MB, not stored]");
  });
});
