import { join, resolve } from "node:path";
import { listFindings } from "@/db/queries/findings";
import { Refusal } from "@/domain/errors";
import { describeFault, isObject, parseJson } from "@/domain/text/json";
import { statOf, textOf } from "@/lib/platform/files";
import { copyProject } from "@/lib/testing/copy-project";
import { isInside, isOfBackstop, pathIn } from "@/lib/testing/dry-run";
import { openRecordedWorld, type RecordedWorld } from "@/lib/testing/recorded-world";
import { abandonHolds } from "./holds";
import { runSession } from "./session";
import type { World, WorldOptions } from "./types";

export async function openWorld({
  project,
  settings,
  files = {},
  env,
  ...options
}: WorldOptions): Promise<World> {
  const plugins = options.plugins?.map(existingFolder);
  const source = project === undefined ? undefined : existingFolder(project);
  const world = await openRecordedWorld(process.env, __dirname);

  function write(path: string, text: string): void {
    const file = pathIn(world, path);
    if (!isInside(world, file)) throw new Refusal(`${path} is outside the world, so it was not written.`);
    world.write(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }

  try {
    if (source) copyProject(source, world.project);
    // Many hooks ask git where they are. Without git, they are on their own.
    await world.start("git", ["init", "--quiet"]).done.catch(() => {});
    for (const [path, text] of Object.entries(files)) write(path, text);
    if (settings) write(LOCAL_SETTINGS, JSON.stringify(merged(localSettings(world), settings), null, 2));
  } catch (error) {
    await world.close();
    throw error;
  }

  return {
    project: world.project,
    home: world.home,
    write,
    run(session = {}) {
      const ended = runSession(world, { ...session, plugins, env });
      const unasked = new Error("The session ended before it asked for the reply that was held.");
      // This also keeps a session that `close` cuts short from hiding the failure that led there.
      ended
        .then(
          () => unasked,
          (error) => error,
        )
        .then((error) => abandonHolds(session.script ?? [], error));
      return ended;
    },
    findings: async () => listFindings((await world.caughtUp()).db).items.filter((one) => !isOfBackstop(one)),
    close: world.close,
  };
}

function existingFolder(path: string): string {
  if (statOf(path)?.isDirectory()) return resolve(path);
  throw new Refusal(`${resolve(path)} is no folder. Paths are relative to the working directory.`);
}

const LOCAL_SETTINGS = ".claude/settings.local.json";

function localSettings({ project }: RecordedWorld): unknown {
  const { value, fault } = parseJson(textOf(join(project, LOCAL_SETTINGS)) ?? "{}");
  if (fault) throw new Refusal(`Nothing can be added to ${LOCAL_SETTINGS}: ${describeFault(fault)}`);
  return value;
}

/** As the client joins two files: lists are added to. */
function merged(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [...under, ...over];
  if (!isObject(under) || !isObject(over)) return over;
  const joined = Object.entries(over).map(([key, value]) => [key, merged(under[key], value)]);
  return { ...under, ...Object.fromEntries(joined) };
}
