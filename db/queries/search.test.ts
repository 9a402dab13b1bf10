import fc from "fast-check";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { openLog } from "@/lib/ingest/log";
import { search } from "./search";

function searchable(options?) {
  const story = createStory(options);
  const results = async (text, limit = 40, request = {}) => {
    await story.context.update("everything");
    return search(story.context.db, text, { events: { limit }, groups: { limit: 6 }, ...request });
  };
  const find = async (text, limit?) => (await results(text, limit)).events;
  return { ...story, results, find, kinds: async (text) => (await find(text)).map(({ kind }) => kind) };
}

test("finds prompts, replies, commands, output, hooks and custom events, but no key or id", async () => {
  const story = searchable();
  const session = story.session().prompt("paint the shed");
  session.tool("Bash", { command: "make varnish" }, { stdout: "two coats" });
  session.stop({ reply: "It is drying.", reason: "sand it first" });
  session.fact("custom.deploy", { id: "blue", build: 4711 });

  expect(await story.kinds("shed paint")).toEqual(["UserPromptSubmit"]);
  expect(await story.kinds("varnish")).toEqual(["PostToolUse"]);
  expect(await story.kinds("varnish coats")).toEqual(["PostToolUse"]);
  expect(await story.kinds("drying")).toEqual(["model.reply"]);
  expect(await story.kinds("sand first")).toEqual(["stop.block"]);
  expect(await story.kinds("deploy blue 4711")).toEqual(["custom.deploy"]);
  for (const text of ["stdout", "toolu", session.id, "pain shed"]) expect(await story.find(text)).toEqual([]);
});

test.each([
  ["src/cart/total_price.ts", ["cart/total", "total_pr", "price.ts", "s", "car"]],
  ["getCartTotal(HTTPServer)", ["cart", "CartTot", "getcarttotal", "server", "httpserver"]],
  ["Déjà vu, Ünïcode ΟΔΟΣ", ["deja", "DÉJÀ", "de\u0301ja", "unic", "οδος"]],
  ["修复登录错误 🚀shipped—today", ["登录", "🚀", "shipped", "today"]],
  ['a NEAR( "quoted" OR col:on', ["NEAR(", '"quoted', "col:on", "-a* OR", "a\0near"]],
])("%s is found by its parts", async (prompt, queries) => {
  const story = searchable();
  story.session().prompt(prompt);
  for (const query of queries) expect(await story.kinds(query), query).toContain("UserPromptSubmit");
});

test("any text is a query, and finds the event that holds it", async () => {
  const story = searchable();
  const syntax = fc.constantFrom(
    ...'" * - ^ : ( ) { } + , NEAR( AND OR NOT \0 é 👩‍💻 ½ İ ß \ud800 aB \\'.split(" "),
    " ",
  );
  const text = fc.string({
    unit: fc.oneof(syntax, fc.string({ unit: "binary", maxLength: 2 }), fc.string()),
  });
  const texts = fc.sample(text, { seed: 4, numRuns: 300 });
  const session = story.session();
  for (const text of texts) session.fact("custom.note", { text });
  const notes = await story.events({ kinds: ["custom.note"] });

  texts.forEach((text, nth) => {
    const ids = search(story.context.db, text, { events: { limit: 1000 } }).events.map(({ id }) => id);
    if (/[a-z\d]/i.test(text)) expect(ids, JSON.stringify(text)).toContain(notes[nth].id);
  });
});

test("a prefix finds every word that it begins, among the newest events or far behind them", async () => {
  const story = searchable();
  const session = story.session();
  for (let n = 0; n < 120; n++) session.fact("custom.note", { text: `order${n}` });
  expect(await story.find("order", 200)).toHaveLength(120);
  expect(await story.find("order1", 200)).toHaveLength(31);
  expect(await story.find("order2", 2)).toHaveLength(2);
  expect((await story.find("order0", 2)).map(({ snippet }) => snippet[1])).toEqual(["order0"]);
});

test("the newest come first, even when older history is imported later", async () => {
  const story = searchable();
  story.session().prompt("needle today");
  await story.events();
  story.tick(-86_400_000);
  story.session({ hooks: false }).prompt("needle yesterday");
  expect((await story.find("needle", 1)).map(({ snippet }) => snippet)).toEqual([["", "needle", " today"]]);
});

test("follows an enrichment, a rebuild and a session's removal", async () => {
  const story = searchable({ deferred: true });
  const session = story.session();
  session.row("user", { message: { content: "a prompt that is long enough to pair: draft" } });
  story.tick(1200);
  session.payload("UserPromptSubmit", { prompt: "a prompt that is long enough to pair: final" });
  for (const write of story.pending.rows) write();
  expect(await story.find("draft")).toHaveLength(1);

  for (const write of story.pending.payloads) write();
  expect(await story.find("draft")).toEqual([]);
  const enriched = await story.find("pair final");
  expect(enriched).toHaveLength(1);
  await story.context.ingest.rebuild();
  expect(await story.find("pair")).toMatchObject([{ id: enriched[0].id }]);

  await story.context.ingest.forget(session.id);
  expect(await story.find("pair")).toEqual([]);
});

test("prompts, commands and hooks' answers are searched whole, and the snippet is where the words are", async () => {
  const story = searchable();
  const around = (word) => `${"the word ".repeat(700)}the ${word} ${"word ".repeat(1000)}`;
  const session = story.session().prompt(around("zebra"));
  session.tool("Bash", { description: around(""), note: around(""), command: around("okapi") }, {});
  session.fact("hook.run", { event: "PreToolUse", stdout: around("ibex"), input: "zebra okapi" });
  session.stop({ reply: around("tapir"), reason: around("lemur") });
  for (const word of ["zebra", "okapi", "ibex", "tapir", "lemur"]) {
    const marked = (await story.find(`the ${word}`)).map(({ snippet }) => snippet.slice(0, 8));
    expect(marked, word).toEqual([expect.arrayContaining([word])]);
  }
});

test("a busy session hides no other, and each says how many results it has", async () => {
  const story = searchable();
  const run = (session, times) => {
    for (let n = 0; n < times; n++) session.tool("Bash", { command: "npm test" }, { stdout: "ok" });
    return session.id;
  };
  const old = run(story.session({ project: story.home }).prompt("Why does npm test fail?"), 1);
  const cut = new Date(story.tick(86_400_000));
  story.tick(86_400_000);
  const [quiet, busy] = [run(story.session(), 2), run(story.session(), 21)];
  const totals = async (request?) => {
    const { groups, hasMoreGroups } = await story.results("npm test", 1, request);
    return [...groups.map(({ sessionId, total, exact }) => [sessionId, exact && total]), hasMoreGroups];
  };

  expect(await totals()).toEqual([[busy, 21], [quiet, 2], [old, 2], false]);
  expect(await totals({ groups: { offset: 1, limit: 1 } })).toEqual([[quiet, 2], true]);
  expect(await totals({ sessionId: quiet })).toEqual([[quiet, 2], false]);
  expect(await totals({ projects: [story.project] })).toEqual([[busy, 21], [quiet, 2], false]);
  expect(await totals({ projects: [story.project, story.home] })).toEqual(await totals());
  expect(await totals({ kinds: ["UserPromptSubmit"] })).toEqual([[old, 1], false]);
  expect(await totals({ before: cut })).toEqual([[old, 2], false]);
  expect(await totals({ from: cut })).toEqual([[busy, 21], [quiet, 2], false]);
});

test("a session too busy to be counted is passed over, and can be read to its end", async () => {
  const story = searchable();
  const quiet = story.session().prompt("needle");
  const busy = story.session().prompt("haystack");
  await story.events();
  const at = story.tick(1000);
  await openLog(story.context.db, story.context.home).write((batch) => {
    for (let n = 0; n < 3100; n++)
      batch.record({
        source: "hookscope",
        position: `${n}`,
        sessionId: busy.id,
        at: new Date(+at + n),
        kind: "custom.note",
        data: { text: "needle" },
      });
  });
  expect((await story.results("needle")).groups).toMatchObject([
    { sessionId: busy.id, total: 3000, exact: false },
    { sessionId: quiet.id, total: 1, exact: true },
  ]);
  const last = await story.results("needle", 0, { sessionId: busy.id, events: { offset: 3090, limit: 50 } });
  expect(last.events).toHaveLength(10);
});

test("each block of a loop is one result", async () => {
  const story = searchable();
  const session = story.session();
  for (let n = 0; n < 3; n++) session.stop({ reply: "Not yet.", reason: "keep sanding" });
  expect(await story.kinds("sanding")).toEqual(["stop.block", "stop.block", "stop.block"]);
});

test("holds no secret, and of a long value only both ends", async () => {
  const story = searchable();
  const secret = "a1B2".repeat(9);
  const filler = "line\n".repeat(5000);
  const stdout = `opening ghp_${secret} ${filler} middle ${filler} closing`;
  story.session().tool("Bash", { command: "env" }, { stdout });
  expect(await story.find("opening closing")).toHaveLength(1);
  for (const text of [secret.toLowerCase(), "middle"]) expect(await story.find(text)).toEqual([]);
});

test("finds sessions by title or id", async () => {
  const story = searchable();
  const [cafe, other] = [
    story.session().prompt("Open the café menu"),
    story.session().prompt("Something else"),
  ];
  const ids = async (text) => (await story.results(text)).sessions.map(({ id }) => id);
  expect(await ids("menu CAFE")).toEqual([cafe.id]);
  expect(await ids(other.id.slice(0, 8))).toEqual([other.id]);
  expect(await ids("")).toEqual([other.id, cafe.id]);
});
