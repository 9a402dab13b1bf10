import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { scenarios } from "@/cli/demo/scenarios";
import { sharedTree } from "@/cli/demo/scenarios/shared-tree";
import { playScenarios } from "@/cli/demo/stage";
import { listEvents } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { listLoops } from "@/db/queries/loops";
import { listSessions } from "@/db/queries/sessions";
import { listTaskVersions } from "@/db/queries/tasks";
import { groupBy } from "@/domain/collections";
import { findingsUpdater } from "@/lib/ingest/findings";
import { openLog } from "@/lib/ingest/log";
import { thisMachine } from "@/lib/platform/processes";
import { recordDemo } from "./demo-data";
import { tablesOf } from "./retention";

export const FORMATS = "e2e/fixtures/formats";

const tally = (items) =>
  Object.fromEntries([...groupBy(items, ({ kind }) => kind)].map(([kind, all]) => [kind, all.length]).sort());

/** What a database holds, as the product reads it. */
export const censusOf = (db) => ({
  sessions: listSessions(db).items.length,
  loops: listLoops(db).length,
  tasks: listTaskVersions(db).length,
  events: tally(listEvents(db).items),
  findings: tally(listFindings(db).items),
});

/** Writes the fixture of the present format: the demo's database, and spool files that it has yet to take. */
export async function writeFixture(folder) {
  const { world, context } = await recordDemo(scenarios.filter((scenario) => scenario !== sharedTree));
  const { db, home } = context;
  try {
    const { host, namespace } = thisMachine();
    const disguise = (text) =>
      text
        .replaceAll(world.root, "/home/dev")
        .replaceAll(world.root.replace(/\W/g, "-"), "-home-dev")
        .replaceAll(dirname(process.execPath), "/usr/bin")
        .replaceAll(`"host":"${host}","namespace":"${namespace}"`, '"host":"laptop","namespace":"pid:[1]"');

    db.$client.function("disguise", disguise);
    db.$client.exec(
      "update observations set data = disguise(data); update cursors set path = disguise(path), memory = disguise(memory)",
    );
    const log = openLog(db, home);
    await log.replay();
    await findingsUpdater(log, db, home)();
    db.$client.exec(
      "insert into search (search) values ('optimize'); vacuum; pragma wal_checkpoint(truncate)",
    );

    const all = JSON.stringify(tablesOf(db));
    const trace = [world.root, process.cwd(), `"${host}"`, `"${host}\\"`].find((text) => all.includes(text));
    if (trace) throw new Error(`The fixture would name this machine: ${trace}`);

    playScenarios(world, [sharedTree]);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(join(folder, "spool"), { recursive: true });
    writeFileSync(join(folder, "hookscope.db.gz"), gzipSync(readFileSync(home.database)));
    const files = readdirSync(home.spool).map((name) =>
      disguise(readFileSync(join(home.spool, name), "utf8")),
    );
    // One of each kind of record will do.
    const kindOf = (text) => /\0event=(\w+)|"kind":"([\w.]+)"/.exec(text)?.[0];
    for (const [nth, [text]] of [...groupBy(files, kindOf).values()].entries()) {
      writeFileSync(join(folder, "spool", `4194304.${nth + 1}`), text);
    }
    writeFileSync(join(folder, "census.json"), `${JSON.stringify(censusOf(db), null, 2)}\n`);
  } finally {
    world.dismissStandIns();
    rmSync(world.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
