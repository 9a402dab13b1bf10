import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { dataOf } from "@/domain/kinds";
import { censusOf, FORMATS, writeFixture } from "@/e2e/support/data/format-fixture";
import { createSandbox } from "@/e2e/support/sandbox";
import { homePaths } from "@/lib/home/paths";
import { openLog } from "@/lib/ingest/log";
import { openContext } from "@/lib/runtime/open";
import { migrations } from "./migrate";
import { listEvents } from "./queries/events";
import { search } from "./queries/search";

if (inject("writesFixture")) beforeAll(() => writeFixture(join(FORMATS, String(migrations.length))), 300_000);

const schemaOf = (sqlite) => sqlite.prepare("select name, sql from sqlite_schema order by name").all();

describe.each(migrations.map((_, index) => index + 1))("a data folder of format %i", (format) => {
  const fixture = join(FORMATS, String(format));

  function unpack() {
    const sandbox = createSandbox();
    onTestFinished(sandbox.remove);
    const home = homePaths(sandbox.env);
    sandbox.write(home.database, gunzipSync(readFileSync(join(fixture, "hookscope.db.gz"))));
    cpSync(join(fixture, "spool"), home.spool, { recursive: true });
    return { env: sandbox.env, home };
  }

  test("has the schema that its migrations make", () => {
    const made = new Database(":memory:").exec(migrations.slice(0, format).join("\n"));
    const advice = `The migrations up to ${format} no longer make the fixture's schema. A released migration never changes: add another. For an unreleased one: npm run fixture`;
    expect(schemaOf(new Database(unpack().home.database)), advice).toEqual(schemaOf(made));
  });

  test("opens whole, and its log gives the same again", async () => {
    const { db, home } = openContext(unpack().env);
    const census = JSON.parse(readFileSync(join(fixture, "census.json"), "utf8"));
    expect(censusOf(db)).toEqual(census);
    expect(db.$client.pragma("integrity_check", { simple: true })).toBe("ok");
    for (const { kind, data } of listEvents(db).items) expect(() => dataOf(kind, data)).not.toThrow();

    await openLog(db, home).replay();
    expect(censusOf(db)).toEqual({ ...census, findings: {} });
  });

  if (format === 1) {
    test("has the middle of a long prompt searched, which its own index lacks", async () => {
      const { env, home } = unpack();
      const filler = "word ".repeat(1000);
      new Database(home.database)
        .prepare(
          "update observations set data = json_set(data, '$.prompt', ?) where seq = (select max(observation) from events where kind = 'UserPromptSubmit')",
        )
        .run(`${filler} zebra ${filler}`);
      const { db, update } = openContext(env);
      await update("spool");
      expect(search(db, "zebra", { events: { limit: 5 } }).events).toMatchObject([
        { kind: "UserPromptSubmit" },
      ]);
    });
  }

  test("has every file of its spool read, and its rules run", async () => {
    const { db, home, ingest, update } = openContext(unpack().env);
    const { last } = db.$client.prepare("select max(seq) as last from observations").get();
    const files = readdirSync(home.spool).length;
    await ingest.rebuild();
    await update("everything");

    const added = db.$client.prepare("select source, kind from observations where seq > ?").all(last);
    expect(added.filter(({ source }) => source !== "scan")).toHaveLength(files);
    expect(added.filter(({ kind }) => kind === "json.rejected" || kind === "detector.failed")).toEqual([]);
    expect(censusOf(db).findings["loop-hijack"]).toBeGreaterThan(0);
  });
});
