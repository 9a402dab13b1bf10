import fc from "fast-check";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { search } from "./search";

function searchable(options?) {
  const story = createStory(options);
  const results = async (text, limit = 40) => {
    await story.context.update("everything");
    return search(story.context.db, text, limit);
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
  expect(await story.kinds("varnish")).toEqual(["PostToolUse", "PreToolUse"]);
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
    const ids = search(story.context.db, text, 1000).events.map(({ id }) => id);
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
