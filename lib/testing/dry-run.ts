import { accessSync, constants, lstatSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Refusal } from "@/domain/errors";
import { fileEditingTools, fileOf } from "@/domain/events/payload";
import { shellQuote } from "@/domain/text/shell";
import { attempt } from "@/lib/platform/files";
import { newId } from "./model";
import type { Sandbox } from "./sandbox";
import type { ToolUse } from "./script";

/*
 * A call under test may be `rm -rf /`, and its hook may be broken. So the Bash tool gets a shell that runs nothing,
 * and a call of another tool that would reach out of the sandbox is denied by a hook of our own, the backstop.
 */

const HELD = "toolu_held";
const REASON = "hookscope keeps this call from running in a test.";
const denial = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: REASON,
  },
});
const command = `if grep ${HELD}_ >/dev/null; then echo ${shellQuote(denial)}; fi`;

/** Whether a hook, a run or a finding is the backstop's, of which a test is told nothing. */
export const isOfBackstop = (value: object) =>
  [`grep ${HELD}`, REASON].some((mark) => JSON.stringify(value).includes(mark));

/** These only read, or keep their effects in the sandbox. What an agent or a skill calls is checked in its turn. */
const harmless =
  /^(Bash|Read|Glob|Grep|Agent|Task\w*|Skill|TodoWrite|ToolSearch|AskUserQuestion|\w+PlanMode)$/;

/** A symlink, even a dead one, is followed by whoever writes. */
export function isInside({ root }: Pick<Sandbox, "root">, path: string): boolean {
  if (!attempt(() => lstatSync(path))) return isInside({ root }, dirname(path));
  return `${attempt(() => realpathSync(path))}/`.startsWith(`${root}/`);
}

export const pathIn = ({ home, project }: Pick<Sandbox, "home" | "project">, path: string) =>
  path.startsWith("~/") ? join(home, path.slice(2)) : resolve(project, path);

function staysInside(sandbox: Sandbox, { name, input }: ToolUse): boolean {
  if (!fileEditingTools.some((tool) => tool === name)) return harmless.test(name);
  return isInside(sandbox, pathIn(sandbox, fileOf({ tool_input: input })?.trim() ?? "/"));
}

/** For one session. `settings` must outrank the project's. */
export function prepareDryRun(sandbox: Sandbox) {
  const folder = join(sandbox.root, newId("shell"));
  const [output, status] = [join(folder, "output"), join(folder, "status")];
  const script = `#!/bin/sh\ncat ${shellQuote(output)}\nexit "$(cat ${shellQuote(status)})"\n`;
  // The client takes only a program with such a name, and falls back on a real shell if it cannot start it.
  const shell = sandbox.write(join(folder, "bash"), script, { mode: 0o755 });
  try {
    accessSync(shell, constants.X_OK);
  } catch {
    throw new Refusal(`No program can run from ${sandbox.root}. Set TMPDIR to a folder that allows it.`);
  }

  /** What commands seem to do from now on. */
  function pretend(text = "", exitCode = 0): void {
    sandbox.write(output, text);
    sandbox.write(status, String(exitCode));
  }
  pretend();

  return {
    settings: {
      env: { CLAUDE_CODE_SHELL: shell },
      hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] },
    },
    pretend,
    /** The id by which the backstop knows a call that it must deny. Undefined for any other call. */
    heldId: (call: ToolUse) => (staysInside(sandbox, call) ? undefined : newId(HELD)),
  };
}
