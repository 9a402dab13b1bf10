import { rmSync } from "node:fs";
import { join } from "node:path";
import { skipOnboarding } from "@/e2e/support/client/interactive";
import { errand, task } from "@/e2e/support/loops/hijack";
import {
  answer,
  closeQuestion,
  iterationOf,
  openAlarms,
  QUESTION,
  STAYS,
  startLooping,
  startTerminal,
  stateOf,
  transcriptOf,
} from "@/e2e/support/loops/mod";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { hold } from "@/lib/testing/script";

test.describe.configure({ timeout: 180_000 });

test("a bystander is asked before any token is spent, and may stop or join", async ({ world }) => {
  await world.install();
  const owner = await startLooping(world, 1000);
  const [state, joined] = [stateOf(world), hold()];
  const bystander = await startTerminal(world, { script: ["Fixed.", "Tidied.", "Read.", "Step.", joined] });

  await bystander.prompt(errand);
  await bystander.shows(QUESTION);
  expect(await bystander.screen()).toMatch(/session\W+“/);
  expect(stateOf(world), "the state is back before the question").toBe(state);
  await answer(bystander, "Stop here");
  await bystander.stops(1);
  expect(await world.list("sessions")).toContainEqual(
    expect.objectContaining({ id: bystander.id, activity: "idle" }),
  );

  await bystander.prompt("Tidy the imports");
  await bystander.shows(QUESTION);
  await closeQuestion(bystander, "Escape");
  await bystander.stops(2);
  expect(stateOf(world)).toBe(state);

  await bystander.prompt("Read the log");
  await bystander.shows(QUESTION);
  expect(bystander.requests).toHaveLength(3);
  expect(JSON.stringify(bystander.requests)).not.toContain(task);
  expect(transcriptOf(world, bystander)).not.toContain(task);
  await answer(bystander, "Join the loop");
  await joined.reached;
  expect(bystander.requests.slice(3).map(({ text }) => text.includes(task))).toEqual([true, true]);
  expect(iterationOf(world), "it was not asked again, and both iterations count").toBe(3);

  const whose = { owner: owner.id, plugin: "loop-plugin", stateFile: join(world.project, loopStateFile) };
  const prevented = { sessionId: bystander.id, data: { ...whose, by: "mod", statePutBack: true } };
  expect(await world.list("events", "--kind", "hijack.prevented")).toMatchObject([prevented, prevented]);
  expect(await world.list("events", "--kind", "loop.joined")).toMatchObject([{ data: whose }]);
  await expect
    .poll(async () => (await world.list("events", "--kind", "stop.block", "--session", bystander.id)).length)
    .toBe(2);
  expect(await openAlarms(world)).toEqual([]);
  expect(await bystander.screen()).not.toContain("hookscope: ");
});

test("of five sessions only the owner loops, and a late answer undoes nothing of its", async ({ world }) => {
  await world.install();
  const [first, third] = [hold(), hold()];
  const owner = await startTerminal(world, { script: [first, "Two.", third] });
  await owner.prompt(startLoop(task, 5));
  await first.reached;

  const replies = [hold(), hold(), hold(), hold()];
  const bystanders = [];
  for (const reply of replies) bystanders.push(await startTerminal(world, { script: [reply] }));
  for (const bystander of bystanders) await bystander.prompt(errand);
  await Promise.all(replies.map(({ reached }) => reached));
  for (const reply of [...replies, first]) reply.release();

  await third.reached;
  for (const bystander of bystanders) await bystander.shows(QUESTION);
  expect(iterationOf(world)).toBe(3);
  for (const bystander of bystanders) {
    await answer(bystander, "Always stop");
    await bystander.stops(1);
    expect(bystander.requests).toHaveLength(1);
  }
  await bystanders[0].prompt("Tidy the imports");
  await bystanders[0].stops(2);
  expect(iterationOf(world)).toBe(3);

  third.release();
  await expect.poll(() => stateOf(world), { timeout: 60_000 }).toBeUndefined();
  expect(owner.requests).toHaveLength(5);
  expect(await owner.screen()).not.toContain(STAYS);
  expect(await openAlarms(world)).toEqual([]);
});

test("an owner that stops during a bystander's hook waits for its turn", async ({ world }) => {
  await world.install();
  skipOnboarding(world);
  const [working, next] = [hold(), hold()];
  await world.claude({ plugins: [loopPlugin], prompt: startLoop(task, 5), script: [working, next] });
  await working.reached;

  const pause = world.write(join(world.root, "pause"), "");
  const bystander = await startTerminal(world, { env: { LOOP_PLUGIN_PAUSE: pause } });
  await bystander.prompt(errand);
  const exists = (pattern) => async () => (await world.start("sh", ["-c", `ls ${pattern}`]).done).code === 0;
  await expect.poll(exists(`${loopStateFile}.tmp.*`), { timeout: 60_000 }).toBe(true);
  working.release();
  await expect.poll(exists('"$HOOKSCOPE_HOME"/guard/runs/*/yield'), { timeout: 60_000 }).toBe(true);
  rmSync(pause);

  await next.reached;
  await answer(bystander, "Stop here");
  await bystander.stops(1);
  expect(iterationOf(world)).toBe(2);
});

test("at the limit the state that a bystander's hook deletes comes back, with nothing to ask", async ({
  world,
}) => {
  await world.install();
  await startLooping(world, 1);
  const state = stateOf(world);
  const bystander = await startTerminal(world);
  await bystander.prompt(errand);
  await bystander.shows("Its state is back as it was");
  expect(stateOf(world)).toBe(state);
  expect(bystander.requests).toHaveLength(1);
  expect(await world.list("events", "--kind", "hijack.prevented")).toMatchObject([
    { data: { by: "mod", statePutBack: true } },
  ]);
});

test("another hook's block stands, whether it finishes first or last", async ({ world }) => {
  const [order, pause] = [join(world.root, "order"), join(world.root, "pause")];
  const state = join(world.project, loopStateFile);
  // Each waits for the other to be done. On a slow machine the client may still hear of them the other way round.
  const gate = world.write(
    join(world.root, "gate.sh"),
    `grep -q '"stop_hook_active":true' && { rm -f ${pause}; exit 0; }
    case $(cat ${order}) in
      first) (while kill -0 $$; do sleep 0.05; done; sleep 0.5; rm ${pause}) </dev/null >/dev/null 2>&1 & ;;
      last) until grep -q '^iteration: 2' ${state}; do sleep 0.05; done; sleep 0.5 ;;
      *) exit 0 ;;
    esac
    echo '{"decision":"block","reason":"The linter fails"}'`,
  );
  const hooks = { Stop: [{ hooks: [{ type: "command", command: `sh ${gate}` }] }] };
  await world.install();
  await startLooping(world, 1000);
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const before = stateOf(world);
  const bystander = await startTerminal(world, { env: { LOOP_PLUGIN_PAUSE: pause } });

  const turns = [
    { finishes: "first", stops: 2 },
    { finishes: "last", stops: 4 },
    { finishes: "without a block", stops: 5 },
  ];
  for (const { finishes, stops } of turns) {
    world.write(order, finishes);
    if (finishes === "first") world.write(pause, "");
    await bystander.prompt(`The gate finishes ${finishes}`);
    await answer(bystander, "Stop here");
    await bystander.stops(stops);
    expect(stateOf(world)).toBe(before);
  }
  world.write(order, "");
  await bystander.prompt("Anything else?");
  await bystander.shows(QUESTION);

  const told = bystander.requests.map(({ text }) => text.includes("The linter fails"));
  expect(told).toEqual([false, true, false, true, false, false]);
  expect(JSON.stringify(bystander.requests)).not.toContain(task);
  const blocks = await world.list("events", "--kind", "stop.block", "--session", bystander.id);
  expect(blocks.map(({ data }) => data.reason)).toEqual(["The linter fails", "The linter fails"]);
  expect(await world.list("events", "--kind", "Interrupt")).toEqual([]);
  expect(await openAlarms(world)).toEqual([]);
});
