import { expect, test } from "vitest";
import { createStory, LOOP_HOOK } from "@/e2e/support/story";
import { dismiss, reopen } from "./dismiss";
import { mute, unmute } from "./mute";

const TASK = "move every table to the new schema";

async function hijacked() {
  const story = createStory();
  story.session({ live: true }).prompt(`/ralph:loop ${TASK}`);
  story.loopFile(TASK);
  const victim = story.session({ live: true }).prompt("hello").blocked(TASK);
  const [{ id }] = await story.findings("loop-hijack");
  const status = async () =>
    (await story.findings("loop-hijack")).find((finding) => finding.id === id).status;
  return { story, context: story.context, victim, id, status };
}

test("a dismissal outlasts repeats and a rebuild, and can be taken back", async () => {
  const { context, victim, id, status } = await hijacked();
  await dismiss(context, id.slice(0, 6));
  victim.blocked(TASK);
  expect(await status()).toBe("dismissed");
  await context.ingest.rebuild();
  expect(await status()).toBe("dismissed");

  await reopen(context, id);
  expect(await status()).toBe("open");
});

test("what happens again more than a day after its dismissal is open again", async () => {
  const { story, context, victim, id, status } = await hijacked();
  await dismiss(context, id);
  story.tick(26 * 3_600_000);
  victim.blocked(TASK);
  expect(await status()).toBe("open");
});

test.each([
  ["kind", () => "loop-hijack", "hook-slow"],
  ["hook", () => LOOP_HOOK, "./other.sh"],
  ["project", (story) => story.root, "/elsewhere"],
])("muting by %s silences those findings alone, future ones too", async (by, valueIn, other) => {
  const { story, context, id, status } = await hijacked();
  await mute(context, { by, value: other });
  expect(await status()).toBe("open");

  await mute(context, { by, value: valueIn(story) });
  story.session().prompt("hello").blocked(TASK);
  expect(await story.findings("loop-hijack")).toMatchObject([
    { status: "dismissed" },
    { status: "dismissed" },
  ]);
  await expect(reopen(context, id)).rejects.toThrow(/is muted/);

  await unmute(context, { by, value: valueIn(story) });
  expect(await status()).toBe("open");
});

test("a mute written into the settings by hand holds, and a kind that there is not is refused", async () => {
  const { story, context, status } = await hijacked();
  story.write(context.home.settings, '\uFEFF{\r\n"mute": {"kinds": ["loop-hijack"]}\r\n}');
  expect(await status()).toBe("dismissed");
  await expect(mute(context, { by: "kind", value: "loop-hijak" })).rejects.toThrow(/The kinds are/);
});
