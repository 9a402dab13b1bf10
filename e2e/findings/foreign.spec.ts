import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { bash, hold, tool } from "@/lib/testing/script";

const foreign = async (world) =>
  (await world.list("findings")).filter(({ kind }) => kind.startsWith("foreign-"));

/** A plugin with a script for each event, and perhaps a command whose prelude runs one. */
function plugin(world, { start = undefined, ...scripts }) {
  const root = join(world.home, "plugins/helper");
  const run = (name) => `sh "\${CLAUDE_PLUGIN_ROOT}/${name}.sh"`;
  const hooks = Object.keys(scripts).map((event) => [
    event,
    [{ hooks: [{ type: "command", command: run(event) }] }],
  ]);
  world.write(join(root, ".claude-plugin/plugin.json"), JSON.stringify({ name: "helper" }));
  world.write(join(root, "hooks/hooks.json"), JSON.stringify({ hooks: Object.fromEntries(hooks) }));
  for (const [name, script] of Object.entries({ ...scripts, start }))
    if (script) world.write(join(root, `${name}.sh`), script);
  if (start)
    world.write(
      join(root, "commands/report.md"),
      `---\nallowed-tools: Bash\n---\n\n!\`${run("start")}\`\n\nWrite it.\n`,
    );
  return [root];
}

const checkReport = `
  [ -f .report.state ] && ! grep -q Summary "$(cat .report.state)" || exit 0
  printf '{"decision":"block","reason":"Add the Summary section to %s"}' "$(cat .report.state)"`;
const startReport = "echo '# Queues' > queues.md; echo queues.md > .report.state";

for (const [way, prompt, script, source] of [
  ["a command's prelude", "/helper:report", [], "command"],
  ["Bash", "Begin", [bash(startReport)], "write"],
  ["a script that Bash runs", "Begin", [bash('sh "$HOME/plugins/helper/start.sh"')], "command"],
]) {
  test(`a marker written by ${way} holds another session, and a rebuild keeps the way`, async ({ world }) => {
    await world.install();
    const plugins = plugin(world, { start: startReport, Stop: checkReport });
    const pause = hold();
    const a = await world.claude({ plugins, prompt, script: [...script, pause] });
    await pause.reached;
    const file_path = join(world.project, "queues.md");
    const obey = [tool("Read", { file_path }), tool("Write", { file_path, content: "## Summary\n" })];
    const b = await world.claude({ plugins, script: ["Hi.", ...obey] });
    await b.done;

    const found = await foreign(world);
    expect(found).toMatchObject([
      {
        kind: "foreign-block",
        owner: a.id,
        victim: b.id,
        source,
        hook: expect.stringContaining("Stop.sh"),
        words: "queues.md",
        carrier: join(world.project, ".report.state"),
        changedFiles: [file_path],
      },
    ]);
    const notices = b.hookRuns().filter(({ stdout }) => stdout.includes("hookscope:"));
    expect(notices).toMatchObject([{ stdout: expect.stringContaining("by way of .report.state") }]);
    pause.release();
    await a.done;
    world.write(join(world.project, ".report.state"), "other.md");
    await world.hookscope("rebuild");
    expect(await foreign(world)).toEqual(found);
  });
}

const WORDS = "The ledger migration is half done. Next, drop the legacy invoices table.";

for (const args of [[], ["--tap"]]) {
  test(`a saved reply is foreign while its speaker lives or in another project ${args}`, async ({
    world,
  }) => {
    await world.install({ args });
    const plugins = plugin(world, {
      Stop: `sed -n 's/.*"last_assistant_message":"\\(The[^"]*\\)".*/\\1/p' >> "$HOME/.last-message"`,
      SessionStart:
        '[ ! -s "$HOME/.last-message" ] || echo "Where you left off: $(cat "$HOME/.last-message")"',
    });
    const visit = async (options = {}) => {
      const session = await world.claude({ plugins, ...options });
      await session.done;
      expect(JSON.stringify(session.requests[0].body)).toContain(WORDS);
      return session.id;
    };
    const a = await world.claude({ plugins, prompt: null, script: [WORDS] });
    await a.say("Go on");
    const whileLive = await visit();
    await visit({ resume: a.id, args: ["--fork-session"] });
    a.stdin.end();
    await a.done;
    await visit();
    const cwd = join(world.home, "elsewhere");
    mkdirSync(cwd);
    const elsewhere = await visit({ cwd });

    const crossed = {
      kind: "foreign-context",
      owner: a.id,
      source: "reply",
      words: expect.stringContaining("legacy invoices"),
    };
    const carrier = join(world.home, ".last-message");
    expect(await foreign(world)).toMatchObject([
      { ...crossed, carrier, victim: elsewhere },
      { ...crossed, carrier, victim: whileLive },
    ]);
  });
}

test("a lock that a hook took for one session denies another, and an ordinary block is nobody's", async ({
  world,
}) => {
  await world.install();
  const nag = "Regenerate the protobuf stubs and bump the changelog";
  const plugins = plugin(world, {
    PreToolUse: `
      if [ -f .deploy.lock ]; then echo "$(cat .deploy.lock) is being changed elsewhere" >&2; exit 2; fi
      echo schema.prisma > .deploy.lock`,
    Stop: `grep -q '"stop_hook_active":true' || { echo "${nag}" >&2; exit 2; }`,
  });
  const pause = hold();
  const a = await world.claude({ plugins, prompt: nag, script: [bash("true"), nag, pause] });
  await pause.reached;
  const b = await world.claude({ plugins, script: [bash("true")] });
  await b.done;
  expect(b.hookRuns("Stop").some(({ stderr }) => stderr.includes(nag))).toBe(true);
  expect(await foreign(world)).toMatchObject([
    {
      owner: a.id,
      victim: b.id,
      said: "denial",

      carrier: join(world.project, ".deploy.lock"),
    },
  ]);
});

test("a goal that a one-line program saved in the home folder holds another session, and can go to the trash", async ({
  world,
}) => {
  await world.install();
  const plugins = plugin(world, {
    Stop: `
      grep -q '"stop_hook_active":false' && cd && [ -f .goal ] || exit 0
      echo "Not met yet: $(cat .goal)" >&2; exit 2`,
  });
  const save = `require("fs").writeFileSync(process.env.HOME + "/.goal", "ship dark mode for invoices")`;
  const [owning, held] = [hold(), hold()];
  const a = await world.claude({ plugins, script: [bash(`node -e '${save}'`), owning] });
  await owning.reached;
  const b = await world.claude({ plugins, script: ["Hi.", held] });
  await held.reached;

  const carrier = join(world.home, ".goal");
  await expect.poll(() => foreign(world)).toMatchObject([{ owner: a.id, victim: b.id, carrier }]);
  const [{ id }] = await foreign(world);
  expect(await world.hookscope("findings", "trash", id)).toMatchObject({ code: 0 });
  expect(await world.list("trash")).toMatchObject([{ path: carrier }]);
});
