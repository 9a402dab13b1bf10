import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLog } from "@/db/writes/log";
import { createStory } from "@/e2e/support/story";

function setUp() {
  const story = createStory({ start: Date.now() - 10_000 });
  const session = story.session({ live: true });
  const pathOf = (name) => join(story.claudeDir, "session-env", session.id, `${name}.sh`);
  const log = () => [...readLog(story.context.db)];
  return {
    story,
    session,
    log,
    write: (name, text) => story.writeAt(pathOf(name), text),
    exports: async () => (await story.events({ kinds: ["env.export"] })).map(({ data }) => data),
    files: () => log().findLast(({ kind }) => kind === "note.env").data.files,
  };
}

test("ten thousand repeats are one event, and a look that finds no change logs nothing", async () => {
  const { write, exports, files, log } = setUp();
  const line = 'export PATH="$PATH:/opt/bin"\n';
  const file = write("sessionstart-hook-1", `\uFEFF${line}`);
  await exports();
  appendFileSync(file, `${line.repeat(9999)}export TORN="a`);

  expect(await exports()).toEqual([
    { name: "PATH", value: "$PATH:/opt/bin", file, line: 1, expands: true, extends: true },
  ]);
  expect(files()).toMatchObject([
    { bytes: 290_017, tornLine: 10_001, partial: false, exports: [{ count: 10_000, lastLine: 10_000 }] },
  ]);
  const { length } = log();
  await exports();
  expect(log()).toHaveLength(length);
});

test.each(["hook", "scan"])(
  "our own export is one event when the %s is first, and after a rebuild",
  async (first) => {
    const { story, session, write, exports } = setUp();
    const file = write("sessionstart-hook-0", "export API_KEY='hunter2'\n");
    if (first === "scan") await exports();
    session.fact("env.export", { name: "API_KEY", value: "hunter2", file });

    const expected = [{ name: "API_KEY", value: "[redacted]", line: 1 }];
    expect(await exports()).toMatchObject(expected);
    await story.context.ingest.rebuild();
    expect(await exports()).toMatchObject(expected);
  },
);

test("secrets are told apart without being stored, in the order in which the files are sourced", async () => {
  const { write, exports, files, log } = setUp();
  write("sessionstart-hook-10", "export DB_PASSWORD=hunter2\n");
  write("sessionstart-hook-2", "export DB_PASSWORD=swordfish\nexport DB_PASSWORD=letmein\n");
  write("setup-hook-3", "export DB_PASSWORD=hunter2 URL=postgres://app:opensesame@db/shop\n");

  expect(await exports()).toHaveLength(5);
  expect(JSON.stringify(log())).not.toMatch(/hunter2|swordfish|letmein|opensesame/);
  expect(files().map((file) => file.exports.map(({ variant }) => variant))).toEqual([[0, 0], [1, 2], [0]]);
});

test("a file of ever new values is cut short, and says so", async () => {
  const { write, exports, files } = setUp();
  write("sessionstart-hook-0", Array.from({ length: 2000 }, (_, n) => `export N=${n}\n`).join(""));
  expect(await exports()).toHaveLength(500);
  expect(files()).toMatchObject([{ partial: true }]);
});
