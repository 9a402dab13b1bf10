import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLIENTS } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { whyNeverFires } from "@/lib/claude/dispatch/never-fires";
import { claudePaths } from "@/lib/claude/paths";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { tool } from "@/lib/testing/script";
import { SEEDS, sample } from "./seeds";
import * as cases from "./selection-cases";
import { compareMarks, createMarks, hooksBlock } from "./witness";

const server = fileURLToPath(new URL("../fixtures/mcp-server.mjs", import.meta.url));

/** A call that is denied costs little, and has set off its PreToolUse hooks all the same. */
const denyAll = { event: "PreToolUse", command: "exit 2" };

/** Runs one session under the generated hooks, and holds the marks that they leave against the model. */
async function compare(world, { version, hooks, events = ["PreToolUse"], others = [], ...session }) {
  test.slow();
  const marks = createMarks(world);
  const marked = hooks.map((hook, at) => ({ ...hook, command: marks.command(`${at}`) }));
  world.write(
    join(world.claudeDir, "settings.json"),
    JSON.stringify({ hooks: hooksBlock([...marks.witnesses(events), ...marked, ...others]) }),
  );
  const { code, stderr } = await (await world.claude({ version, ...session })).done;
  expect(code, stderr).toBe(0);

  const definitions = inventoryHooks(claudePaths(world.env), world.project, { clientVersion: version }).hooks;
  const setting = { project: world.project, home: world.home, clientVersion: version };
  const { disagreements, ...counts } = compareMarks(marks, definitions, setting);
  console.log(`${test.info().title}: ${JSON.stringify(counts)}`);
  expect(disagreements).toEqual([]);
  expect(counts.fired).toBeGreaterThan(0);
  expect(counts.compared).toBeGreaterThan(counts.unknown);

  const calledDead = definitions.filter((hook) => whyNeverFires(hook, version));
  expect(calledDead.filter(({ command }) => marks.read(command.split("/marks/")[1]).length > 0)).toEqual([]);
}

const withIf = (rules) => rules.map((rule) => ({ event: "PreToolUse", if: rule }));

for (const version of CLIENTS) {
  // A client with no `if` runs every hook for every call, and a few of them show that.
  const scale = version === "2.1.17" ? 0.15 : 1;

  for (const seed of SEEDS) {
    test(`matchers on ${version}, seed ${seed}`, async ({ world }) => {
      const mcp = { mcpServers: { "my-notes": { command: process.execPath, args: [server] } } };
      const delegate = ({ body }) =>
        tool(body.tools.some(({ name }) => name === "Agent") ? "Agent" : "Task", {
          subagent_type: "general-purpose",
          description: "Look around",
          prompt: "Look around",
          run_in_background: false,
        });
      await compare(world, {
        version,
        hooks: sample(cases.matcherHook, 240, seed),
        events: [...cases.toolEvents, ...cases.otherEvents],
        script: [...cases.callsOfEachTool(world.project), delegate],
        args: ["--mcp-config", JSON.stringify(mcp), "--allowedTools", "mcp__my-notes"],
      });
    });

    test(`commands in an if on ${version}, seed ${seed}`, async ({ world }) => {
      await compare(world, {
        version,
        hooks: withIf(sample(cases.bashRule, 40 * scale, seed)),
        others: [denyAll],
        script: [sample(cases.bashCall, 40 * scale, seed)],
      });
    });

    test(`paths in an if on ${version}, seed ${seed}`, async ({ world }) => {
      await compare(world, {
        version,
        hooks: withIf(sample(cases.fileRule(world), 80 * scale, seed)),
        others: [denyAll],
        script: [sample(cases.fileCall(world), 20 * scale, seed)],
      });
    });
  }
}
