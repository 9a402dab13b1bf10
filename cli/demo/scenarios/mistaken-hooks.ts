import { utimesSync } from "node:fs";
import { join } from "node:path";
import { HOUR } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import type { Scenario, Stage } from "@/cli/demo/stage";
import { bash } from "@/cli/demo/tools";
import { spoolObservation } from "@/lib/home/spool";

type Scripted = OtherHook & { script: string };

/** `on` is its event, and its matcher after a space. */
function hook(name: string, on: string, script: string, stdout = ""): Scripted {
  const [event = "", matcher] = on.split(" ");
  return { event, matcher, script, command: `.claude/hooks/${name}.sh`, answer: () => ({ stdout }) };
}

const rewriting = (name: string, command: string) =>
  hook(
    name,
    "PreToolUse Bash",
    `exec tools/${name}`,
    JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command } } }),
  );

/** A project that had its hooks before its sessions began. */
function projectWith({ project, clock }: Stage, name: string, hooks: Scripted[]) {
  const files = Object.fromEntries(hooks.map(({ command, script }) => [command, `#!/bin/sh\n${script}\n`]));
  const made = project(name, { hooks, files });
  const at = clock.pass();
  for (const file of [".claude/settings.json", ...Object.keys(files)])
    utimesSync(join(made.path, file), at, at);
  return made;
}

/** Two safety hooks that stop nothing, and two that each rewrite the same command. */
export const uselessGuards: Scenario = {
  ago: 7 * HOUR,
  play(stage) {
    const terraform = projectWith(stage, "terraform", [
      hook("protect-state", "PreToolUse bash", "! grep -q 'state rm' || exit 2"),
      hook("no-destroy", "PreToolUse Bash", 'case "$CLAUDE_TOOL_INPUT" in *destroy*) exit 2 ;; esac'),
      rewriting("use-staging", "TF_WORKSPACE=staging terraform destroy"),
      rewriting("no-colour", "terraform destroy -no-color"),
    ]);
    stage
      .session(terraform, { title: "Tear down the preview stack" })
      .turn("Tear down the preview stack", [bash("terraform destroy", "12 destroyed")], "It is gone.")
      .end();
  },
};

/** One hook that says too much at once, one that says it again and again, and one that starts Claude Code. */
export const talkativeHooks: Scenario = {
  ago: 8 * HOUR,
  play(stage) {
    const glossary = "A tenant is a customer's account, with its own keys and quota.\n".repeat(290);
    const style = "Write short sentences, in the present tense, to one reader.\n".repeat(135);
    const handbook = projectWith(stage, "handbook", [
      hook("load-glossary", "SessionStart", "cat GLOSSARY.md", glossary),
      hook("style-guide", "UserPromptSubmit", "cat STYLE.md", style),
    ]);
    const writer = stage.session(handbook, { title: "Rewrite the onboarding chapter" });
    for (const part of ["opening", "steps", "table", "summary"])
      writer.turn(`Rewrite the ${part}`, [], "Done.");
    writer.end();

    const prompt = "Add a line on this work to JOURNAL.md";
    const journal = projectWith(stage, "journal", [hook("keep-journal", "Stop", `claude -p "${prompt}"`)]);
    let parent = stage.session(journal).turn("Fix the typo in the title", [], "Fixed.");
    for (let depth = 0; depth < 2; depth++) {
      const child = stage.session(journal);
      const at = stage.clock.pass();
      const nested = { kind: "session.nested", data: { by: parent.id } } as const;
      utimesSync(spoolObservation(stage.world.home, child.id, nested), at, at);
      parent.end();
      parent = child.turn(prompt, [], "Added.");
    }
    parent.end();
  },
};
