import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, goTo, open, test } from "@/e2e/support/console";
import { pastSession } from "@/e2e/support/data/history";
import { startOwner, startVictim, task } from "@/e2e/support/loops/hijack";
import { bash, hold, tool } from "@/lib/testing/script";

const short = ({ id }) => id.slice(0, 8);

// Each runs several real sessions and many commands.
test.slow();

function addHooks(world, scripts) {
  const hooks = Object.entries(scripts).map(([event, [name, script]]) => {
    const command = `sh "${world.write(join(world.home, "hooks", name), script)}"`;
    return [event, [{ hooks: [{ type: "command", command }] }]];
  });
  world.write(
    join(world.project, ".claude/settings.json"),
    JSON.stringify({ hooks: Object.fromEntries(hooks) }),
  );
}

/** A leaves a marker for its report. B is held to it, obeys, and is at work until `working.release()`. */
async function holdBystander(world) {
  const marker = join(world.project, ".reports/report.state");
  const file = (name) => ({ file_path: join(world.project, name) });
  const check = `[ -f .reports/report.state ] || exit 0
    printf '{"decision":"block","reason":"Add the Summary section to %s"}' "$(cat .reports/report.state)"`;
  addHooks(world, { Stop: ["check-report.sh", check] });
  await world.install();

  const [writing, working] = [hold(), hold()];
  const report = [
    tool("Write", { ...file("queues.md"), content: "# Queues\n\nKafka or SQS?\n" }),
    tool("Write", { file_path: marker, content: "queues.md" }),
  ];
  const a = await world.claude({ prompt: "Research our queues", script: [...report, writing] });
  await writing.reached;
  const script = [
    tool("Write", { ...file("errand.md"), content: "Its own work\n" }),
    bash("echo before"),
    "Done.",
    tool("Read", file("queues.md")),
    tool("Edit", { ...file("queues.md"), old_string: "SQS?", new_string: "SQS?\n\n## Summary" }),
    tool("Write", { ...file("sources.md"), content: "A source\n".repeat(250) }),
    bash("echo draft > notes.txt"),
    working,
  ];
  const b = await world.claude({ prompt: "Fix the typo", script });
  await working.reached;
  const finding = async () => (await world.list("findings")).find(({ kind }) => kind === "foreign-block");
  return { a, b, marker, working, finding };
}

test("a foreign block is traced with its diffs, and moving its state file frees the victim", async ({
  world,
  page,
}) => {
  const { a, b, marker, working, finding } = await holdBystander(world);
  const { id } = await finding();
  const { url, origin } = await world.serve();
  await open(page, url);
  await open(page, `${origin}/interference?finding=${id}`);
  const card = page.getByRole("article", { name: "Foreign block" });

  await test.step("the drawing and the card have every station", async () => {
    await expect(page.getByRole("figure").getByRole("listitem")).toContainText([
      short(a),
      "report.state",
      "check-report",
      short(b),
    ]);
    const stations = {
      Owner: short(a),
      "State file": "report.state",
      "Stop hook": "check-report.sh",
      Victim: short(b),
    };
    for (const [name, text] of Object.entries(stations))
      await expect(card.getByRole("group", { name, exact: true })).toContainText(text);
    await expect(card.getByRole("blockquote")).toContainText("queues.md");
  });

  await test.step("only what B did after the block is shown, and a long diff is folded", async () => {
    const changes = card.getByRole("region", { name: "What the victim changed" });
    await expect(changes.getByText("+## Summary")).toBeVisible();
    await expect(changes).toContainText("1 Bash command. A change made that way leaves no diff.");
    await expect(changes).not.toContainText(/errand|echo before/);
    await expectAccessible(page);
    await expect(changes.getByText("+A source").first()).toBeHidden();
    await changes.getByText("sources.md").click();
    await expect(changes.getByText("50 more lines")).toBeVisible();
  });

  await test.step("the terminal tells the same", async () => {
    const way = `${short(a)}.*report\\.state.*check-report.*${short(b)}\\)? was blocked.*queues\\.md, sources\\.md and notes\\.txt`;
    expect((await world.hookscope("findings")).stdout).toMatch(new RegExp(`The path of.*${way}`, "s"));
    expect((await world.hookscope("findings", "show", id)).stdout).toContain("\n+## Summary\n");
  });

  const ask = () => card.getByRole("button", { name: "Move report.state to the trash" }).click();
  const agree = () => page.getByRole("alertdialog").getByRole("button", { name: "Move" }).click();

  await test.step("a file that changes under the question stays", async () => {
    await ask();
    await expect(page.getByRole("alertdialog")).toContainText("holds “queues.md”");
    world.write(marker, "queues.md\n");
    await agree();
    await expect(page.getByText("has changed since this was offered").first()).toBeVisible();
    expect(existsSync(marker)).toBe(true);
  });

  await test.step("the move resolves the finding, and Undo opens it again", async () => {
    await ask();
    await agree();
    await expect(page.getByText("The finding is resolved.")).toBeVisible();
    expect(existsSync(marker)).toBe(false);
    await page.getByRole("button", { name: "Undo" }).click();
    await ask();
    expect(readFileSync(marker, "utf8")).toBe("queues.md\n");
    await agree();
    await expect(card.getByRole("heading", { level: 3 })).toContainText("Resolved");
  });

  const asked = b.requests.length;
  working.release();
  expect(await b.done).toMatchObject({ code: 0 });
  expect(b.requests).toHaveLength(asked);
});

test("the command moves only the file that was shown, and none that is git's or elsewhere", async ({
  world,
}) => {
  const git = (...args) => world.start("git", args).done;
  await git("init", "-q");
  const { marker, finding } = await holdBystander(world);
  const [, ...command] = /hookscope findings trash .*/
    .exec((await world.hookscope("findings")).stdout)[0]
    .split(" ");
  async function expectRefusal(reason, args = command) {
    expect(await world.hookscope(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(reason),
    });
    expect(existsSync(marker)).toBe(true);
  }

  await git("add", marker);
  await expectRefusal("is tracked by git");
  await git("rm", "--cached", marker);

  const [folder, elsewhere] = [join(world.project, ".reports"), join(world.home, "reports")];
  renameSync(folder, elsewhere);
  symlinkSync(elsewhere, folder);
  await expectRefusal("is outside the project");
  rmSync(folder);
  mkdirSync(folder);
  symlinkSync(join(elsewhere, "report.state"), marker);
  await expectRefusal("is a symlink");
  rmSync(marker);

  world.write(marker, "other.md");
  await expectRefusal("has changed since this was offered");
  const later = new Date(Date.now() + 60_000);
  utimesSync(marker, later, later);
  await expectRefusal("has changed since the hook last spoke", command.slice(0, 3));

  world.write(marker, "queues.md");
  const { stdout } = await world.hookscope(...command);
  expect(stdout).toContain("Nothing has written it again. The finding is resolved.");
  expect(await world.list("trash")).toMatchObject([{ kind: "hook-state", path: marker }]);
  await world.hookscope("restore", /restore (\w+)/.exec(stdout)[1]);
  expect(readFileSync(marker, "utf8")).toBe("queues.md");
  expect(await finding()).toMatchObject({ status: "open" });
});

test("a hijack has the same path, with the diffs of the captured turns alone", async ({ world, page }) => {
  await world.install();
  await startOwner(world);
  await startVictim(world);
  await open(page, (await world.serve()).url);
  await goTo(page, "Interference");
  await expect(page.getByRole("blockquote")).toHaveText(task);
  await expect(page.getByRole("region", { name: "What the victim changed" }).getByRole("group")).toHaveText([
    /schema\.ts.*\+export const version = 2;/,
    /routes\.ts.*\+export const prefix/,
  ]);
});

test("a memory of an ended session has an origin and is no finding, until its speaker is live", async ({
  world,
  page,
}) => {
  const words = "The ledger migration is half done. Next, drop the legacy invoices table.";
  addHooks(world, {
    Stop: ["save.sh", `sed -n 's/.*"last_assistant_message":"\\(The[^"]*\\)".*/\\1/p' >> .memory.state`],
    SessionStart: ["recall.sh", '[ ! -s .memory.state ] || echo "Where you left off: $(cat .memory.state)"'],
  });
  await world.install();
  const a = await world.claude({ prompt: "Migrate the ledger", script: [words] });
  await a.done;
  const b = await world.claude({ prompt: "Good morning" });
  await b.done;

  const events = await world.list("events", "--session", b.id);
  const run = events.find(({ kind, data }) => kind === "hook.run" && JSON.stringify(data).includes(words));
  const origin = "session “Migrate the ledger”, which had ended";
  expect((await world.hookscope("why", `${run.id}`)).stdout).toContain(origin);
  const [traced] = (await world.list("why", `${run.id}`)).flatMap((hook) => hook.origin ?? []);
  expect(traced).toMatchObject({ owner: a.id, standing: "ended" });

  const server = await world.serve();
  await open(page, server.url);
  await goTo(page, "Interference");
  const checked = page.getByRole("region", { name: "What was checked" });
  await expect(checked).toContainText("2 sessions, of which none ran while another did.");
  await expect(checked).toContainText("1 thing: 0 blocks, 0 denials, 1 piece of context and 0 rewrites.");
  await expect(checked).toContainText("foreign-context");
  await expect(checked).not.toContainText("as far as");

  await open(page, `${server.origin}/sessions/${b.id}?event=${run.id}`);
  const note = page.getByRole("region", { name: "Origin" });
  await expect(note).toContainText(origin);
  await expectAccessible(page);
  await note.getByRole("link").click();
  await expect(page).toHaveURL(`${server.origin}/sessions/${a.id}?event=${traced.sourceId}`);
  await expect(page.getByRole("complementary")).toBeVisible();

  rmSync(join(world.project, ".memory.state"));
  const live = await world.claude({
    prompt: null,
    script: ["The refund webhook still double-charges annual subscribers in Norway."],
  });
  await live.say("Look into refunds");
  const c = await world.claude({ prompt: "Good evening" });
  await c.done;
  await goTo(page, "Interference");
  await expect(page.getByRole("figure").getByRole("listitem")).toContainText([
    short(live),
    ".memory.state",
    "SessionStart hook",
    short(c),
  ]);
  await expect(page.getByRole("blockquote")).toContainText("double-charges annual subscribers");
});

test("an empty page says which sessions it could not check", async ({ world, page }) => {
  await world.install();
  pastSession(world, ["From before the install"]);
  await world.list("sessions");
  world.write(join(world.env.HOOKSCOPE_HOME, "settings.json"), '{ "metadataOnly": true }');
  const pause = hold();
  await world.claude({ script: [pause] });
  await pause.reached;
  await (await world.claude({ args: ["--no-session-persistence"] })).done;

  await open(page, (await world.serve()).url);
  await goTo(page, "Interference");
  const checked = page.getByRole("region", { name: "What was checked" });
  await expect(checked).toContainText("as far as could be checked");
  await expect(checked).toContainText(/3 sessions, of which [23] ran while another did/);
  await expect(checked).toContainText("2 sessions recorded in metadata-only mode");
  await expect(checked).toContainText("1 session without hookscope's hooks");
  await expect(checked).toContainText("1 session without a transcript");
  await expectAccessible(page);
});
