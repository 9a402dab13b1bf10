import { expect, onTestFinished, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { detectors } from "@/lib/findings/catalog";

const TASK = "move every table to the new schema";

/** Makes the hijack detector throw whenever `breaks` holds of what it can see. */
function sabotage(breaks) {
  const detector = detectors.find(({ kind }) => kind === "loop-hijack");
  const { detect } = detector;
  detector.detect = (history) => {
    if (breaks(history)) throw new Error("cannot cope");
    return detect(history);
  };
  onTestFinished(() => {
    detector.detect = detect;
  });
}

test("payloads that break a detector are set aside and reported once, and the rest go on", async () => {
  sabotage((history) => history.events(["UserPromptSubmit"]).some(({ data }) => data.prompt === "poison"));
  const story = createStory();
  const odd = story.session().prompt("poison").stop().prompt("fine").stop().prompt("poison").stop();
  story.session().prompt(`/ralph:loop ${TASK}`);
  const victim = story.session().prompt("hello").blocked(TASK);

  expect(await story.findings("loop-hijack")).toMatchObject([{ victim: victim.id }]);
  victim.blocked(TASK);
  expect(await story.findings("loop-hijack")).toMatchObject([{ count: 2 }]);

  const poison = (await story.events({ sessionId: odd.id })).filter(({ data }) => data.prompt === "poison");
  expect(await story.events({ kinds: ["detector.failed"] })).toMatchObject(
    poison.map(({ id }) => ({
      sessionId: odd.id,
      data: { detector: "loop-hijack", message: "cannot cope", setAside: id },
    })),
  );
});

test("a detector that cannot work at all keeps its findings, and stops no other", async () => {
  const story = createStory();
  story.session().prompt(`/ralph:loop ${TASK}`);
  story.session().prompt("hello").blocked(TASK);
  const before = await story.findings("loop-hijack");

  sabotage(() => true);
  story.session({ live: true }).prompt("one").write("a.ts", "one");
  story.session({ live: true }).prompt("two").write("a.ts", "two");
  expect(await story.findings("loop-hijack")).toEqual(before);
  expect(await story.findings("file-race")).toHaveLength(1);
  expect(await story.events({ kinds: ["detector.failed"] })).toHaveLength(1);
});
