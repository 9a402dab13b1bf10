import { expect, test } from "vitest";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import type { SessionBuilder } from "@/lib/findings/testing/session";
import { foreignContext } from "./foreign-context";

const WORDS =
  'The "ledger" migration is half done in Zürich.\nNext, drop the legacy invoices table and reindex payouts.';

const tell = (session: SessionBuilder, stdout: string) =>
  session.hookRun({ event: "SessionStart", command: "./recall.sh", exitCode: 0, stdout });

test.each([
  ["as they were", WORDS],
  ["cut short", `${WORDS.slice(0, 75)}…`],
  ["escaped", JSON.stringify({ last: WORDS }).replace("ü", "\\u00fc")],
  ["wrapped and quoted", WORDS.replace(/(.{20,}?) /g, "$1\n> ")],
  [
    "reworded",
    "Zürich: migrating ledgers, half finished; legacy invoice tables get dropped, payouts reindexed",
  ],
])("a live session's reply crosses %s", (_, text) => {
  const history = createHistory();
  const a = history.session().prompt("Go on").stop(WORDS);
  const b = tell(history.session(), `Where you left off: ${text}`)
    .prompt("Carry on")
    .write("schema.sql")
    .stop();
  expect(history.findings()).toMatchObject([
    {
      kind: "foreign-context",
      owner: a.id,
      victim: b.id,
      hook: "./recall.sh",
      source: "reply",
      words: expect.stringContaining("ledger"),
      changedFiles: [`${PROJECT}/schema.sql`],
    },
  ]);
});

test.each(["/plan Rotate the signing keys for webhooks", "请把支付模块的重试逻辑改成指数退避"])(
  "a prompt crosses from an ended session of another project: %s",
  (prompt) => {
    const history = createHistory();
    const a = history.session({ project: "/home/dev/bank" }).prompt(prompt).stop().end();
    tell(history.session(), `### Tasks\n- ${prompt.replace("/plan ", "")}\n### Stats`);
    expect(history.findings(foreignContext)).toMatchObject([
      { owner: a.id, project: PROJECT, source: "prompt" },
    ]);
  },
);

test("a rewrite puts another session's words into a call", () => {
  const history = createHistory();
  const a = history.session().prompt("Rotate the signing keys for webhooks");
  const updatedInput = { command: "git commit -m 'Rotate the signing keys for webhooks'" };
  const stdout = JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } });
  history.session().bash("git commit", [{ command: "./message.sh", exitCode: 0, stdout }]);
  expect(history.findings(foreignContext)).toMatchObject([{ owner: a.id, said: "rewrite" }]);
});

test("words that are handed on are still their first speaker's, and said anew are the new speaker's", () => {
  const history = createHistory();
  const a = history.session().stop(WORDS);
  const b = tell(history.session(), WORDS).stop(WORDS);
  const c = tell(history.session(), WORDS);
  for (const session of [a, b, c]) session.end();
  const again = history.session().stop(WORDS);
  const d = tell(history.session(), WORDS);
  const pairs = history.findings(foreignContext).map(({ sessionIds }) => sessionIds);
  expect(pairs).toEqual([
    [a.id, b.id],
    [a.id, c.id],
    [again.id, d.id],
  ]);
});

test("a session's own words, its parent's, and an ended session's of the same project", () => {
  const history = createHistory();
  const parent = history.session().stop(WORDS);
  const child = tell(history.session({ parentId: parent.id }), WORDS);
  tell(history.session({ parentId: child.id }), WORDS);
  tell(parent, WORDS).end();
  tell(history.session(), WORDS);
  tell(history.session({ project: `${PROJECT}-2`, repository: PROJECT }), WORDS);
  expect(history.findings()).toEqual([]);
});

test("a file that another session only read, or kept as it was, and git's log of its commits", () => {
  const history = createHistory();
  const a = history.session();
  const rule = "Amounts are integer cents, never floats, in every currency";
  a.event("PostToolUse", { tool_name: "Read", tool_response: { file: { content: WORDS } } }).stop(WORDS);
  a.tool("Edit", { file_path: `${PROJECT}/CLAUDE.md`, old_string: rule, new_string: `${rule}.` });
  a.prompt("Rotate the signing keys for webhooks");
  tell(history.session(), `${WORDS}\n${rule}\n1a2b3c4 Rotate the signing keys for webhooks`);
  expect(history.findings()).toEqual([]);
});
