import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listTaskVersions } from "@/db/queries/tasks";
import { isRestorable } from "@/domain/sessions/task";
import { noise } from "@/e2e/support/data/secrets";
import { createStory } from "@/e2e/support/story";
import { restoreTask } from "./restore";

const task = (id, subject, description) => ({
  id,
  subject,
  description,
  status: "pending",
  blocks: [],
  blockedBy: [],
});

function setUp() {
  const story = createStory();
  const session = story.session();
  const pathOf = (id) => join(story.claudeDir, "tasks", session.id, `${id}.json`);
  async function put(written, prefix = "") {
    story.writeAt(pathOf(written.id), prefix + JSON.stringify(written), story.tick(5000));
    await story.events();
  }
  async function restore(state) {
    const [lost] = listTaskVersions(story.context.db, { states: [state] });
    const { id, summary } = await restoreTask(story.context, lost.id);
    return { ...JSON.parse(readFileSync(pathOf(id), "utf8")), summary };
  }
  return { story, session, put, restore };
}

test.each([
  'Send credentials: "include", and give the job id-token: write',
  "TODO secret: rotate",
  "Reset password: email first",
  "Secret: see #1234.\nPassword: reset!\nRotate secret: 2027-01-15\nClient secret: OPS-123",
  "Use --password instead, as the sshpass -p option is unsafe. Forgot password: e-mail",
  "Passwort: überprüfen",
  "Refuse an upload that starts with -----BEGIN PRIVATE KEY----- and say why.\nThen set max_token=4096.",
])("a hand-written task that only talks of secrets comes back whole: %j", async (description) => {
  const { put, restore } = setUp();
  await put(task("1", description, description));
  await put(task("1", "Another", ""));
  expect(await restore("overwritten")).toMatchObject({ subject: description, description });
});

test.each([
  [`\uFEFF${JSON.stringify(task("1", "Marked", ""))}`, true],
  ['{"subject":"Short"}', true],
  [JSON.stringify(task(1, "Numbered", "")), true],
  ['{"description":"No subject"}', false],
  [JSON.stringify({ ...task("1", "Odd", ""), status: "done" }), false],
  ['{"subject":', false],
])("%j is offered for a restore just if that works", async (text, works) => {
  const { story, session, restore } = setUp();
  story.writeAt(join(story.claudeDir, "tasks", session.id, "1.json"), text, story.tick(5000));
  await story.events();
  expect(listTaskVersions(story.context.db, { states: ["invisible"] }).map(isRestorable)).toEqual([works]);
  expect(await restore("invisible").then(Boolean, () => false)).toBe(works);
});

const example = "The docs should show API_KEY=demo123";

test("what was taken for a secret comes back from the transcript", async () => {
  const { story, session, put, restore } = setUp();
  session.tool("TaskCreate", { subject: "Docs", description: example }, { task: { id: "1" } });
  session.tool("TaskCreate", { subject: "Other", description: `${example}2` }, { task: { id: "2" } });
  await put(task("1", "Another", ""));
  expect(JSON.stringify(await story.events())).not.toContain(example);
  expect(await restore("overwritten")).toMatchObject({ description: example });
});

test("or from the file, if that is still there", async () => {
  const { put, restore } = setUp();
  await put(task("1", "Docs", example), "\uFEFF");
  expect(await restore("invisible")).toMatchObject({ description: example });
});

test("a secret that is nowhere else reads [redacted], and the summary says so", async () => {
  const { put, restore } = setUp();
  await put(task("1", "Deploy", `with DB_PW=${noise(12)}`));
  await put(task("1", "Another", ""));
  expect(await restore("overwritten")).toMatchObject({
    description: "with DB_PW=[redacted]",
    summary: expect.stringContaining("not recorded"),
  });
});
