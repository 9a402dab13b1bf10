import { rmSync } from "node:fs";
import { join } from "node:path";
import { readLoopFile } from "@/lib/claude/loops/state";
import { textOf } from "@/lib/platform/files";
import type { Actor } from "./actor";
import { LOOP_STATE, loopStateText } from "./client-files";
import type { OtherHook } from "./hooks";
import { put } from "./world";

/** A loop plugin's Stop hook. Like the real ones, it holds any session when the state file names none. */
export const loopPlugin: OtherHook = {
  event: "Stop",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the client records the command unexpanded.
  command: "${CLAUDE_PLUGIN_ROOT}/hooks/stop-hook.sh",
  plugin: true,
  answer({ cwd, session_id }, at) {
    const path = join(cwd, LOOP_STATE);
    const [loop, text] = [readLoopFile(path), textOf(path)];
    if (!loop || !text || (loop.declaredOwner ?? session_id) !== session_id) return {};
    const iteration = Number(loop.iteration) + 1;
    if (loop.maxIterations && iteration > loop.maxIterations) {
      rmSync(path, { force: true });
      return {};
    }
    put(path, text.replace(/^iteration: .*/m, `iteration: ${iteration}`), { at });
    return { stdout: JSON.stringify({ decision: "block", reason: loop.prompt }), ms: 85 };
  },
};

/** Types the plugin's command. `fields` go in the state file's front matter. */
export function startLoop(
  owner: Actor,
  prompt: string,
  limit: number,
  fields: Record<string, unknown> = {},
): void {
  const { clock, cwd } = owner.seat;
  owner.prompt(`/ralph-wiggum:ralph-loop ${prompt}${limit ? ` --max-iterations ${limit}` : ""}`);
  owner.leave(
    join(cwd, LOOP_STATE),
    loopStateText(prompt, clock.pass(), { max_iterations: limit, ...fields }),
  );
}
