import { join } from "node:path";
import { filesHolding, noise, privateKey } from "@/e2e/support/data/secrets";
import { expect, test } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";

test("a key that an Edit adds, and the values of .env, are in no file, search or export", async ({
  world,
}) => {
  const hooks = { PostToolUse: [{ hooks: [{ type: "command", command: "cat >&2" }] }] };
  world.write(join(world.project, ".claude", "settings.json"), JSON.stringify({ hooks }));
  await world.install({ args: ["--tap"] });
  const [added, replacing] = [privateKey(), privateKey()];
  const value = noise(20).toLowerCase();
  const file_path = world.write(join(world.project, "signing.ts"), "export const material = `\nTODO\n`;\n");
  const dotenv = world.write(join(world.project, ".env"), `MAILER=${value}\n`);

  const session = await world.claude({
    script: [
      tool("Read", { file_path }),
      tool("Edit", { file_path, old_string: "TODO", new_string: added.pem }),
      bash("touch signing.ts"),
      tool("Read", { file_path, offset: 8, limit: 10 }),
      tool("Read", { file_path }),
      tool("Write", { file_path, content: replacing.pem }),
      tool("Read", { file_path: dotenv }),
      bash("cat .env"),
    ],
  });
  await session.done;

  const events = await world.list("events", "--session", session.id);
  const results = events.filter(({ kind }) => kind === "PostToolUse").map(({ data }) => data);
  expect(results).toHaveLength(8);
  expect(results[1].tool_response.structuredPatch[0].lines).toContain("+[redacted]");
  expect(results[7].tool_response.stdout).toBe("MAILER=[redacted]");
  expect(events.filter(({ data }) => data.input?.includes("structuredPatch")).length).toBeGreaterThan(1);

  // The index holds words, and base64 is split into those at its signs.
  const words = [...added.body, ...replacing.body].flatMap((line) => line.match(/[A-Za-z\d]{14,}/g) ?? []);
  const secrets = [value, ...words];
  const { stdout } = await world.hookscope("export", session.id);
  expect(secrets.filter((secret) => stdout.includes(secret))).toEqual([]);

  const server = await world.serve();
  const search = async (word) => JSON.stringify(await (await server.fetch(`/api/search?q=${word}`)).json());
  expect(await search("MAILER")).toContain(session.id);
  for (const secret of secrets) expect(await search(secret)).not.toContain(session.id);
  expect(filesHolding(world.env.HOOKSCOPE_HOME, secrets)).toEqual([]);
});

test("an image that was read is stored and shown as its type and size", async ({ world, page }) => {
  await world.install();
  await page.setContent("<h1>A screenshot</h1>");
  const image = await page.screenshot();
  const file_path = world.write(join(world.project, "shot.png"), image);
  const session = await world.claude({ script: [tool("Read", { file_path })] });
  await session.done;

  await page.goto((await world.serve()).url);
  await page.goto(new URL(`/sessions/${session.id}`, page.url()).href);
  await page.getByText("shot.png").first().click();
  await expect(page.getByText(/^\[image\/png, [\d.]+ KB, not stored\]$/)).toBeVisible();
  expect(filesHolding(world.env.HOOKSCOPE_HOME, [image.toString("base64").slice(0, 40)])).toEqual([]);
});
