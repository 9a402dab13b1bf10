import { appendFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SHORTENED } from "@/domain/events/event";
import { createStory } from "@/e2e/support/story";
import { whyLosing } from "@/lib/home/health";
import { asStored, MAX_STORED, startOf } from "./shorten";

const TOKEN = ["ghp", "a1B2".repeat(9)].join("_");
const result = (size) => `first line\n${"a line of output\n".repeat(size / 17)}last line`;

test("a payload of 1 MB stays whole", async () => {
  const story = createStory();
  const stdout = result(2 ** 20);
  story.session().tool("Bash", { command: "make" }, { stdout });
  const [{ data }] = await story.events({ kinds: ["PostToolUse"] });
  expect(data.tool_response.stdout === stdout).toBe(true);
  expect(data).not.toHaveProperty(SHORTENED);
});

test.each([
  ["a payload", true],
  ["a transcript", false],
])(
  "a tool result of 20 MB in %s keeps its start and end, and is marked",
  { tags: "slow" },
  async (_, hooks) => {
    const story = createStory();
    story
      .session({ hooks })
      .tool("Bash", { command: "make" }, { stdout: `${result(20e6)} ${TOKEN}` })
      .stop();
    const [{ data }, ...others] = await story.events({ kinds: ["PostToolUse", "Stop"] });

    expect(others).toMatchObject([{ kind: "Stop" }]);
    expect(data.tool_input).toEqual({ command: "make" });
    expect(data[SHORTENED].from).toBeGreaterThan(19e6);
    const { stdout } = data.tool_response;
    expect(stdout.length).toBeLessThan(201_000);
    expect(stdout).toMatch(/^first line\n.*\[… 19,[\d,]+ characters left out …\].*last line \[redacted\]$/s);
  },
);

const tree = (levels, leaf) =>
  levels === 0 ? leaf : Array.from({ length: 4 }, () => tree(levels - 1, leaf));

test.each([
  ["many short strings", () => Array(600_000).fill("abcd")],
  ["many keys", () => Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [n, "x".repeat(30)]))],
  ["one long key", () => ({ ["x".repeat(3e6)]: 1 })],
  ["a deep tree", () => tree(8, "x".repeat(50))],
  ["astral characters", () => `x${"😀".repeat(2e6)}x`],
])("%s is made to fit", (_, make) => {
  const data = asStored({ session_id: "s", tool_response: make(), cwd: "/shop" });
  expect(data).toMatchObject({ session_id: "s", cwd: "/shop", [SHORTENED]: {} });
  expect(JSON.stringify(data).length).toBeLessThan(MAX_STORED);
  expect(JSON.stringify(data)).not.toContain("\\ud");
});

test("what looks like one endless secret is redacted", () => {
  expect(asStored({ text: `sk-ant-${"a".repeat(7e6)}` })).toEqual({ text: "[redacted]" });
});

test("no cut leaves a piece of a secret", () => {
  const filler = " ".repeat(MAX_STORED);
  for (const inside of [5, 12, 23, 35]) {
    const edge = " ".repeat(100_000 - inside);
    expect(asStored({ text: edge + TOKEN + filler + TOKEN + edge }).text).not.toMatch(/ghp_|a1B2/);
    for (const length of [100_000, 80_000]) {
      expect(startOf(edge + TOKEN + filler, length)).not.toMatch(/ghp_|a1B2/);
    }
  }
});

test("a task that is too large to keep whole is logged once", async () => {
  const story = createStory();
  const { id } = story.session();
  const task = {
    id: "1",
    subject: "s",
    description: result(3e6),
    status: "pending",
    blocks: [],
    blockedBy: [],
  };
  const path = join(story.claudeDir, "tasks", id, "1.json");
  for (const _ of [1, 2]) {
    story.writeAt(path, JSON.stringify(task));
    expect(await story.events({ kinds: ["task.write"] })).toHaveLength(1);
  }
});

test("a payload past the limit is refused without being read", async () => {
  const story = createStory();
  const path = story.write(join(story.context.home.spool, "4194304"), '{"session_id":"s","tool_response":"');
  // Sparse, and larger than any buffer that Node would read it into.
  truncateSync(path, 5e9);
  appendFileSync(path, '"}\0hookscope\0type=payload\0event=PostToolUse\0end\n');

  const reason = "5.0 GB, which is past the limit of 64 MB";
  expect(await story.events()).toMatchObject([
    { kind: "json.rejected", sessionId: "s", data: { reason, place: "PostToolUse" } },
  ]);
  expect(story.spooled()).toEqual([]);
});

test("a full spool is reported while it lasts, and leaves a gap in the sessions that it hit", async () => {
  const story = createStory();
  const { home } = story.context;
  story.session().end();
  const { id } = story.session();
  const at = story.tick();
  story.writeAt(home.spoolFull, "", at);
  expect(whyLosing(home)).toMatch(/reached its limit.*dropped/);

  expect(await story.events({ kinds: ["recording.gap"] })).toMatchObject([{ sessionId: id }]);
  expect(whyLosing(home)).toBeUndefined();
});
