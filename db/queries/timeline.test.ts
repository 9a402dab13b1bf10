import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { spoolObservation } from "@/lib/home/spool";
import { outlinePageJson } from "./timeline";

test("pages by revision miss nothing, and bring an event again once a transcript has enriched it", async () => {
  const story = createStory({ deferred: true });
  const { id } = story.session().prompt("Go").write("a.txt").stop();
  const pageAfter = (revision, limit?) => JSON.parse(outlinePageJson(story.context.db, id, revision, limit));

  for (const write of story.pending.payloads) write();
  const recorded = (await story.events({ sessionId: id })).map((event) => event.id);
  const first = pageAfter(0, 3);
  const second = pageAfter(first.revision, 3);
  expect([first.fingerprint, second.fingerprint]).toEqual([null, { firstId: recorded[0], movable: 0 }]);
  expect([...first.columns.id, ...second.columns.id]).toEqual(recorded);
  expect(pageAfter(second.revision)).toMatchObject({ revision: second.revision, columns: { id: [] } });

  for (const write of story.pending.rows) write();
  await story.events();
  expect(pageAfter(second.revision).columns.id).toEqual(expect.arrayContaining(recorded.slice(1)));
});

test("a long session brings the labels of both its ends, and of the prompts between", async () => {
  const story = createStory();
  const session = story.session();
  const emit = (length) => {
    for (let nth = 0; nth < length; nth++)
      spoolObservation(story.context.home, session.id, { kind: "custom.step", data: { é: nth } });
  };
  emit(1050);
  await story.events();
  session.prompt("Halfway");
  await story.events();
  emit(1050);
  await story.events();

  const { columns } = JSON.parse(outlinePageJson(story.context.db, session.id, 0));
  expect(columns.label).toHaveLength((await story.events({ sessionId: session.id })).length);
  expect([...columns.label.slice(0, 1000), ...columns.label.slice(-1000)]).not.toContain(null);
  expect(columns.label.slice(1000, -1000).filter(Boolean)).toEqual(["Halfway"]);
  expect(columns.label.at(-1)).toBe('{"é":1049}');
});

test("a subagent's start is labelled with its own task, whatever the order in which several start", async () => {
  const story = createStory();
  const session = story.session().prompt("Audit it all");
  for (const name of ["cart", "login"]) {
    const tool_input = { description: `Audit the ${name}`, prompt: `You are an auditor. Read the ${name}.` };
    session.payload("PreToolUse", { tool_name: "Agent", tool_use_id: name, tool_input });
  }
  const prompts = [
    "You are an auditor. Read the login.",
    "You are an auditor. Read the cart.",
    "Unasked",
    null,
  ];
  for (const [nth, content] of prompts.entries()) {
    session.payload("SubagentStart", { agent_id: `a${nth}`, agent_type: "Explore" });
    const row = { type: "user", uuid: `u${nth}`, timestamp: story.tick(), message: { content } };
    const path = session.transcript.replace(".jsonl", `/subagents/agent-a${nth}.jsonl`);
    if (content) story.write(path, `${JSON.stringify(row)}\n`);
  }
  await story.events();

  const { columns } = JSON.parse(outlinePageJson(story.context.db, session.id, 0));
  const starts = columns.agentId.flatMap((id, index) => (id ? `${id}: ${columns.label[index]}` : []));
  expect(starts.sort()).toEqual(["a0: Audit the login", "a1: Audit the cart", "a2: Unasked", "a3: Explore"]);
});
