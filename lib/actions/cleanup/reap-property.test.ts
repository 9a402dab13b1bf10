import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { thisMachine } from "@/lib/platform/processes";
import { emptyTrash } from "./empty-trash";
import { reap } from "./reap";

const hazards = ["work tree", ...(process.getuid() === 0 ? ["foreign file"] : [])];

const entry = fc.record({
  folders: fc.array(fc.constantFrom("a", "b é", "tasks"), { maxLength: 3 }),
  is: fc.constantFrom("file", "hard link", "link to folder", "link to transcript", "link to neighbour"),
});

const tree = fc.record({
  entries: fc.array(entry, { minLength: 1, maxLength: 4 }),
  flaw: fc.option(fc.constantFrom("is a symlink", ...hazards), { freq: 2 }),
});

const session = fc.record({
  state: fc.constantFrom("live", "ended", "dead", "unknown", "cleared"),
  trees: fc.tuple(tree, tree, tree, tree),
});

/** One process plays them all, so a live session that began after a `/clear` would be its successor. */
const clearedLast = (sessions) =>
  sessions.toSorted((a, b) => Number(a.state === "cleared") - Number(b.state === "cleared"));

/** Everything at and under a path, with no symlink followed. */
function snapshot(path) {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && { ino: stats.ino, size: stats.size, mtime: stats.mtimeMs };
  return Object.fromEntries(fs.readdirSync(path).map((name) => [name, snapshot(join(path, name))]));
}

function begin(story, state) {
  const played = story.session({ live: state === "live" || state === "cleared" }).prompt("Work");
  const gone = { pid: process.pid, start: "0", ...thisMachine() };
  if (state === "dead") played.fact("note.process", gone);
  if (state === "unknown") played.fact("note.process", { ...gone, namespace: "another container" });
  if (state === "ended" || state === "cleared") played.end(state === "cleared" ? "clear" : "other");
  return played;
}

function grow(story, root, { entries, flaw }, targets) {
  fs.mkdirSync(flaw === "is a symlink" ? dirname(root) : root, { recursive: true });
  if (flaw === "is a symlink") return fs.symlinkSync(story.project, root);
  for (const [index, { folders, is }] of entries.entries()) {
    const path = join(root, ...folders, `entry-${index}`);
    fs.mkdirSync(dirname(path), { recursive: true });
    if (is === "file") fs.writeFileSync(path, "x");
    else (is === "hard link" ? fs.linkSync : fs.symlinkSync)(targets[is], path);
  }
  if (flaw === "work tree") story.write(join(root, ...entries[0].folders, ".git"), "gitdir: elsewhere");
  if (flaw === "foreign file") fs.chownSync(story.write(join(root, "theirs"), ""), 12345, 12345);
}

test("over random trees, all that may go goes, and nothing else is touched", { tags: "slow" }, async () => {
  const world = [
    fc.array(session, { minLength: 2, maxLength: 5 }).map(clearedLast),
    fc.boolean(),
    fc.option(fc.nat(4), { freq: 2 }),
  ];
  const property = fc.asyncProperty(...world, async (sessions, purge, picked) => {
    const story = createStory();
    const { claude } = story.context;
    const source = story.write(join(story.project, "source.ts"), "precious");
    const temp = join(claude.temp[0], "-shop");
    const parents = [claude.sessionFolders, claude.sessionEnv, claude.tasks, temp];
    const strangers = ["sessions.json", `${randomUUID()}.name`, "team-list/1.json"];
    const safe = parents.flatMap((parent) => strangers.map((name) => story.write(join(parent, name), "")));
    const latest = join(dirname(story.write(join(claude.debug, "notes.txt"), "")), "latest");
    fs.symlinkSync(source, latest);
    safe.push(story.project, claude.transcripts, latest);
    const doomed = [];

    const ids = sessions.map(({ state, trees }, index) => {
      const { id, transcript } = begin(story, state);
      const isTaken = picked === null ? state !== "unknown" : picked % sessions.length === index;
      function expectOf(path, { flaw = null, lingers = false }) {
        const goes = isTaken && state !== "live" && !flaw && !(lingers && state === "cleared");
        (goes ? doomed : safe).push(path);
      }
      for (const [place, parent] of parents.entries()) {
        grow(story, join(parent, id), trees[place], {
          "hard link": source,
          "link to folder": story.project,
          "link to transcript": transcript,
          "link to neighbour": claude.sessionFolders,
        });
        expectOf(join(parent, id), { ...trees[place], lingers: parent === temp });
      }
      expectOf(story.write(join(claude.debug, `${id}.txt`), "log"), { lingers: true });
      expectOf(story.write(join(claude.todos, `${id}-agent-${id}.json`), "[]"), {});
      return id;
    });

    const before = safe.map(snapshot);
    await story.context.update("everything");
    const session = picked === null ? undefined : ids[picked % ids.length];
    const { moved, deleted } = await reap(story.context, { purge, session });
    await emptyTrash(story.context, moved);

    expect(safe.map(snapshot)).toEqual(before);
    expect([...moved, ...deleted].map(({ path }) => path).sort()).toEqual(doomed.sort());
    expect(doomed.filter(snapshot)).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 25, endOnFailure: true });
});
