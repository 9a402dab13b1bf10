import { join } from "node:path";
import { readLoopFile } from "@/lib/claude/loops/state";
import { LOOP_STATE } from "./client-files";
import type { Payload, Run } from "./hooks";
import { put, type World } from "./world";

/** No process has a pid above Linux's limit, so no run is taken to be still going. */
let nextPid = 4_194_305;

const fields = (values: Record<string, string | undefined>) =>
  Object.entries(values)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}\0`))
    .join("");

function stateNote({ hook_event_name, cwd }: Payload): string | undefined {
  if (hook_event_name !== "Stop") return undefined;
  const loop = readLoopFile(join(cwd, LOOP_STATE));
  return loop ? `${LOOP_STATE}\n${LOOP_STATE}:iteration: ${loop.iteration}\n` : "";
}

/** Leaves the files that the tap would of the hooks that `ask` runs. */
export function tapRuns(world: World, payload: Payload, at: Date, ask: () => Run[]): Run[] {
  const { cwd, session_id } = payload;
  const before = stateNote(payload);
  const runs = ask();
  for (const [nth, { command, pluginRoot, ms, stdout = "", stderr = "", exitCode = 0 }] of runs.entries()) {
    const run = join(world.home.root, "tap", String(nextPid++));
    const [began, ended] = [new Date(+at + 3 * nth), new Date(+at + Math.max(ms, 3 * nth + 1))];
    const plugin = command.includes("CLAUDE_PLUGIN_ROOT")
      ? (pluginRoot ?? join(world.root, "plugins", "ralph-loop"))
      : undefined;
    const env = {
      "env.CLAUDE_PROJECT_DIR": cwd,
      "env.CLAUDE_CODE_SESSION_ID": session_id,
      "env.CLAUDE_PLUGIN_ROOT": plugin,
    };
    const input = `${JSON.stringify(payload)}\n`;
    put(`${run}.start`, fields({ command, cwd, ...env, state: before, input }), { at: began });
    put(`${run}.out`, stdout, { at: ended });
    put(`${run}.err`, stderr, { at: ended });
    put(`${run}.end`, fields({ state: stateNote(payload), status: String(exitCode) }), { at: ended });
  }
  return runs;
}
