import { join } from "node:path";
import fc from "fast-check";
import { CLIENTS } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { claudePaths } from "@/lib/claude/paths";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { oneOf, SEEDS, sample } from "./seeds";
import { compareMarks, createMarks, hooksBlock } from "./witness";

const EVENTS = ["SessionStart", "UserPromptSubmit", "Stop"];

const places = [
  ...["user", "user-local", "flag", "plugin-a", "plugin-b", "root/hooks.json"],
  ...["root/settings.json", "root/settings.local.json", "app/settings.json", "app/settings.local.json"],
];

/** Each place has a hook of its own, and some of a few commands that others have too. */
const layout = fc.record({
  isRepository: oneOf(true, true, false),
  damaged: oneOf(undefined, ...places.filter((place) => place.includes("settings"))),
  shared: fc.array(
    fc.record({
      place: oneOf(...places),
      mark: oneOf("one", "two", "three", "four"),
      event: oneOf(...EVENTS),
      matcher: oneOf(undefined, "startup", "resume"),
    }),
    { minLength: 30, maxLength: 30 },
  ),
});

function fileOf(world, place) {
  const [folder, name] = place.split("/");
  if (name) return join(world.project, folder === "app" ? "app" : "", ".claude", name);
  if (place === "flag") return join(world.root, "given.json");
  if (place.startsWith("plugin")) return join(world.root, place, "hooks", "hooks.json");
  return join(world.claudeDir, place === "user" ? "settings.json" : "settings.local.json");
}

for (const version of CLIENTS) {
  for (const seed of SEEDS) {
    for (const [at, start] of [".", "app"].entries()) {
      test(`sources as seen from ${start} on ${version}, seed ${seed}`, async ({ world }) => {
        const [{ isRepository, damaged, shared }] = sample(layout, 1, seed * 2 + at);
        const marks = createMarks(world);
        for (const place of places) {
          const own = { place, mark: place.replace("/", "-"), event: "UserPromptSubmit", matcher: undefined };
          const hooks = [own, ...shared]
            .filter((hook) => hook.place === place)
            .map(({ mark, event, matcher }) => ({ event, matcher, command: marks.command(mark) }));
          const witnesses = place === "user" ? marks.witnesses(EVENTS) : [];
          const text = JSON.stringify({ hooks: hooksBlock([...witnesses, ...hooks]) });
          world.write(fileOf(world, place), place === damaged ? text.replace(/\}$/, ",}") : text);
        }
        const plugins = ["plugin-a", "plugin-b"].map((name) => {
          world.write(join(world.root, name, ".claude-plugin", "plugin.json"), JSON.stringify({ name }));
          return join(world.root, name);
        });
        if (isRepository) await world.start("git", ["init", "-q"]).done;
        const [cwd, settings] = [join(world.project, start), fileOf(world, "flag")];

        const session = await world.claude({ version, cwd, plugins, args: ["--settings", settings] });
        const { code, stderr } = await session.done;
        expect(code, stderr).toBe(0);

        const options = { pluginDirs: plugins, settings, clientVersion: version };
        const { hooks } = inventoryHooks(claudePaths(world.env), cwd, options);
        const { disagreements, ...counts } = compareMarks(marks, hooks, { clientVersion: version });
        console.log(`${test.info().title}: ${JSON.stringify(counts)}`);
        expect(disagreements).toEqual([]);
        expect(counts.fired).toBeGreaterThan(0);
        // A file that the inventory does not list must not have been read.
        const listed = hooks.map(({ file }) => file);
        const unlisted = places.filter((place) => !listed.includes(fileOf(world, place)));
        expect(unlisted.filter((place) => marks.read(place.replace("/", "-")).length > 0)).toEqual([]);
      });
    }
  }
}
