import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";

const pidFile = (world) => join(world.env.HOOKSCOPE_HOME, "console.pid");

/** `fetch` would put its own Host and Connection in place of these. */
async function statusOf(server, path, headers = {}, method = "GET") {
  const [response] = await once(request(server.origin + path, { method, headers }).end(), "response");
  response.destroy();
  return response.statusCode;
}

/** Something else on this machine that has a port. */
async function neighbour(world) {
  const server = createServer((_, response) => response.end("neighbour"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close().closeAllConnections());
  return server.address().port;
}

test("the printed URL signs a browser in, and the page runs within its policy", async ({ world, page }) => {
  const server = await world.serve();
  const problems = [];
  page.on(
    "console",
    (message) => message.text().includes("Content Security") && problems.push(message.text()),
  );
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (sent) => sent.url().startsWith(server.origin) || problems.push(sent.url()));

  const response = await page.goto(server.url);

  expect(response.status()).toBe(200);
  expect(page.url()).toBe(`${server.origin}/`);
  expect(response.headers()["content-security-policy"]).toContain("default-src 'self'");
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
  await page.waitForFunction(() => window.next);
  expect(problems).toEqual([]);
});

test("a browser without the token is told how to get in", async ({ world, page }) => {
  const server = await world.serve();

  expect((await page.goto(`${server.origin}/sessions?token=wrong`)).status()).toBe(401);
  await expect(page.getByRole("main")).toContainText("Run hookscope in a terminal");
});

test("pages, routes, files, actions and upgrades all pass the gate", async ({ world }) => {
  const server = await world.serve();
  const [script] = (await (await server.fetch("/")).text()).match(/\/_next\/static\/[^"]+\.js/);
  const authorization = `Bearer ${server.token}`;
  expect(await statusOf(server, script, { authorization })).toBe(200);

  for (const [path, headers, method] of [
    ["/"],
    ["/api/events"],
    ["/api/stream"],
    ["/nowhere"],
    [script],
    ["/sessions", { rsc: "1" }],
    ["/cleanup", { "next-action": "0" }, "POST"],
    ["/", { connection: "upgrade", upgrade: "websocket" }],
  ]) {
    const status = (more) => statusOf(server, path, { ...headers, ...more }, method);
    expect(await status({}), path).toBe(401);
    expect(await status({ authorization, host: `example.test:${server.port}` }), path).toBe(403);
    expect(await status({ authorization, origin: "http://example.test" }), path).toBe(403);
  }
});

test("a page on another local port cannot use the browser's cookie", async ({ world, page }) => {
  const server = await world.serve();
  await page.goto(server.url);
  await page.goto(`http://127.0.0.1:${await neighbour(world)}`);

  const answer = page.waitForResponse(`${server.origin}/sessions`);
  await page.setContent(`<iframe src="${server.origin}/sessions"></iframe>`);

  expect((await answer).status()).toBe(403);
});

test("a browser stays signed in to two consoles", async ({ world, page }) => {
  const first = await world.serve();
  const second = await world.serve({ env: { HOOKSCOPE_TOKEN: "chosen; & é" } });
  expect(second.token).toBe("chosen; & é");

  for (const url of [first.url, second.url, first.origin, second.origin]) {
    expect((await page.goto(url)).status(), url).toBe(200);
  }

  await second.kill();
  expect(readFileSync(pidFile(world), "utf8")).toContain(`${first.pid} ${first.port} `);
});

test("a second start prints the running console's URL", async ({ world }) => {
  const server = await world.serve();

  for (const args of [[], ["--port", String(server.port)]]) {
    expect(await world.hookscope("--no-open", ...args)).toMatchObject({
      code: 0,
      stdout: `hookscope is already running at ${server.url}\n`,
    });
  }
  expect(await world.hookscope("--no-open", { env: { HOOKSCOPE_TOKEN: "other" } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("has another token"),
  });
});

test("a console that was killed is replaced, with the same private token", async ({ world }) => {
  const killed = await world.serve();
  await killed.kill("SIGKILL");

  const next = await world.serve({ args: ["--no-open"] });

  expect(next.token).toBe(killed.token);
  expect(statSync(join(world.env.HOOKSCOPE_HOME, "token")).mode & 0o777).toBe(0o600);
  expect(readFileSync(pidFile(world), "utf8")).toContain(`${next.pid} ${next.port} `);
});

test("a console takes the next free port, but never in place of one that was asked for", async ({
  world,
}) => {
  const first = await world.serve({ args: ["--no-open"] });
  const env = { HOOKSCOPE_HOME: join(world.home, "other data") };
  const second = await world.serve({ args: ["--no-open"], env });

  for (const { port } of [first, second]) expect(port - 4747).toBeLessThan(50);
  expect(second.port).not.toBe(first.port);
  expect(await world.hookscope("--no-open", "--port", String(await neighbour(world)))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^hookscope: Port \d+ is in use\.[^\n]+\n$/),
  });
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} ends the console cleanly with a stream open`, async ({ world }) => {
    const server = await world.serve();
    const stream = await server.fetch("/api/stream");
    expect(stream.headers.get("content-type")).toContain("text/event-stream");

    expect(await server.kill(signal)).toMatchObject({
      code: 0,
      stdout: `hookscope is running at ${server.url}\n`,
      stderr: "",
    });
    expect(existsSync(pidFile(world))).toBe(false);
  });
}

test("the browser is opened where there is an opener, and not missed where there is none", async ({
  world,
}) => {
  const tools = join(world.root, "tools");
  const opened = join(world.root, "opened");
  world.write(join(tools, "node"), `#!/bin/sh\nexec "${process.execPath}" "$@"\n`, { mode: 0o755 });
  const options = { args: ["--port", "0"], env: { PATH: tools } };

  const headless = await world.serve(options);
  expect((await headless.fetch("/")).status).toBe(200);

  for (const name of ["open", "xdg-open"]) {
    world.write(join(tools, name), `#!/bin/sh\necho "$1" >>"${opened}"\n`, { mode: 0o755 });
  }
  await world.serve({ ...options, args: [...options.args, "--no-open"] });
  const { url } = await world.serve(options);
  await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8")).toBe(`${url}\n`);
});

test("a damaged database stops the start, and is kept", async ({ world }) => {
  const damage = "not a database".repeat(100);
  const database = world.write(join(world.env.HOOKSCOPE_HOME, "hookscope.db"), damage);

  expect(await world.hookscope("--no-open", "--port", "0")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("is damaged"),
  });
  expect(readFileSync(database, "utf8")).toBe(damage);
});

test("wrong usage exits 2 and starts nothing", async ({ world }) => {
  for (const [args, message] of [
    [["serv"], "Did you mean serve?"],
    [["--prot", "1"], "unknown option"],
    [["--port", "http"], "whole number"],
    [["serve", "--port=65536"], "whole number"],
    [["serve", "now"], "too many arguments"],
  ]) {
    expect(await world.hookscope(...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(readdirSync(world.home)).toEqual([".claude"]);
});
