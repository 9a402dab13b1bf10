import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { connection, eventRows, goTo, open } from "@/e2e/support/console";
import { tamper } from "@/e2e/support/data/database";
import { pastSession } from "@/e2e/support/data/history";
import { test as base, expect } from "@/e2e/support/world";

/** A console behind a relay, which can hold an answer in flight until the console is stopped. */
const test = base.extend({
  async relayed({ world }, use) {
    let server = await world.serve();
    const holds = [];

    const relay = createServer((asked, answer) => {
      const { method, url } = asked;
      const { origin, port, token } = server;
      const headers = {
        ...asked.headers,
        host: `127.0.0.1:${port}`,
        origin,
        authorization: `Bearer ${token}`,
      };
      const hold = holds.find(({ pattern }) => pattern.test(`${method} ${url}`));
      const passed = request(origin + url, { method, headers, agent: false }, async (given) => {
        if (hold?.share === 0) return hold.reached();
        answer.writeHead(given.statusCode, given.headers);
        if (!hold) return pipeline(given, answer, () => {});
        const body = await buffer(given).catch(() => Buffer.alloc(0));
        answer.write(body.subarray(0, body.length * hold.share), hold.reached);
      });
      asked.pipe(passed.on("error", () => answer.destroy()));
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");

    await use({
      origin: `http://127.0.0.1:${relay.address().port}`,
      /** Resolves once such a request has had this share of its answer. */
      hold: (pattern, share) => new Promise((reached) => holds.push({ pattern, share, reached })),
      async stop(signal) {
        await server.kill(signal);
        holds.length = 0;
        relay.closeAllConnections();
      },
      async start() {
        server = await world.serve({ args: ["serve", "--port", String(server.port), "--no-open"] });
      },
    });
    relay.close().closeAllConnections();
  },
});

/** Returns a check that the page has since neither been loaded again nor thrown. */
function watch(page) {
  const upsets = [];
  page.on("request", (asked) => asked.isNavigationRequest() && upsets.push(asked.url()));
  page.on("pageerror", (error) => upsets.push(error.message));
  return () => expect(upsets).toEqual([]);
}

const heading = (page) => page.getByRole("heading", { level: 1 });
const pageLink = (page, name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });

for (const [signal, when, share] of [
  ["SIGTERM", "before", 0],
  ["SIGKILL", "in the middle of", 0.8],
]) {
  test(`a session's page outlasts a ${signal} ${when} its refresh`, async ({ world, page, relayed }) => {
    const run = { type: "hook_success", hookEvent: "SessionStart", command: "./brief.sh", exitCode: 0 };
    const attachment = { ...run, toolUseID: "t1", stdout: "Be brief", content: "Be brief" };
    const sessionId = pastSession(world, [{ type: "attachment", attachment }, "Port the parser"]);
    await world.list("sessions");
    const held = [relayed.hold(/_rsc=/, share), relayed.hold(/timeline\/labels/, share)];
    await open(page, `${relayed.origin}/sessions/${sessionId}`);
    const expectUnmoved = watch(page);
    await Promise.all(held);
    await relayed.stop(signal);

    await expect(connection(page)).toHaveText("Disconnected");
    await eventRows(page).filter({ hasText: "Port the parser" }).click();
    const panel = page.getByRole("complementary");
    await expect(panel).toContainText("could not be loaded");
    await expect(heading(page)).toHaveText("Port the parser");
    const runRow = eventRows(page).filter({ hasText: "SessionStart: brief" });
    await expect(runRow).not.toContainText("told the model");

    const transcript = join(
      world.claudeDir,
      "projects",
      world.project.replace(/\W/g, "-"),
      `${sessionId}.jsonl`,
    );
    appendFileSync(
      transcript,
      `${JSON.stringify({ type: "custom-title", customTitle: "Renamed", sessionId })}\n`,
    );
    await relayed.start();
    await expect(heading(page)).toHaveText("Renamed");
    await expect(connection(page)).toHaveText("Live");
    await expect(panel).not.toContainText("could not be loaded");
    await expect(panel).toContainText("Port the parser");
    await expect(runRow).toContainText("told the model");
    expectUnmoved();
  });
}

test("a link waits for the console, and a button acts at once or never", async ({ world, page, relayed }) => {
  await open(page, relayed.origin);
  const expectUnmoved = watch(page);
  const install = page.getByRole("button", { name: "Install hooks" });
  const refusals = page.getByText("The console did not answer");
  const isInstalled = () => existsSync(join(world.claudeDir, "settings.json"));

  await relayed.stop("SIGTERM");
  await expect(connection(page)).toHaveText("Disconnected");
  await pageLink(page, "Sessions").click();
  await expect(page.getByRole("progressbar", { name: "Loading" })).toBeAttached();
  await install.click();
  await expect(refusals).toHaveCount(1);
  await relayed.start();
  await expect(heading(page)).toHaveText("Sessions");
  await goTo(page, "Overview");
  expect(isInstalled()).toBe(false);

  const answered = relayed.hold(/^POST/, 0.8);
  await install.click();
  await answered;
  await relayed.stop("SIGKILL");
  await expect(refusals).toHaveCount(2);
  await page.mouse.move(0, 0);
  await relayed.start();
  await expect(page.getByText("Nothing needs attention")).toBeVisible();
  expect(isInstalled()).toBe(true);
  expectUnmoved();
});

test("a page whose scripts were cut off loads when the console is back", async ({ page, relayed }) => {
  await open(page, relayed.origin);
  const held = relayed.hold(/static\/chunks/, 0.5);
  await pageLink(page, "Hooks").click();
  await held;
  await relayed.stop("SIGKILL");
  // While a refresh waits for the console, the page before stays.
  await expect(page.getByText(/^Disconnected|^It loads again/).first()).toBeVisible();
  await relayed.start();
  await expect(heading(page)).toHaveText("Hooks");
  await expect(connection(page)).toHaveText("Live");
});

test("a page that has lost its top bar too loads when the console is back", async ({
  world,
  page,
  relayed,
}) => {
  await open(page, relayed.origin);
  tamper(world, "alter table findings rename to mislaid");
  await page.reload();
  await expect(page.getByRole("button", { name: "Try again" })).toBeVisible();
  await expect(connection(page)).toHaveCount(0);

  await relayed.stop("SIGKILL");
  await expect(page.getByText("It loads again when the console is back")).toBeVisible();
  tamper(world, "alter table mislaid rename to findings");
  await relayed.start();
  await expect(heading(page)).toHaveText("Overview");
});
