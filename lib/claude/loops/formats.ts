import { OWN_PLUGIN } from "@/domain/loops/own-loop";

export interface LoopFormat {
  /** Where several plugins share a file, this stands until the command that started the loop says which. */
  plugin: string;
  /** From the folder in which the plugin's hook runs. `*` stands for the owner's session id. */
  path: string;
  /** The field that counts iterations, if there is one. */
  counter?: string;
  /** The field that holds the task, where the rest of the file does not. */
  task?: string;
  /** The field that each block quotes, where the hook does not repeat the prompt. */
  cue?: string;
  /** A promise that is built into the hook. */
  promise?: string;
  /** `active: false` ends the loop, though the file may stay. */
  obeysActive?: boolean;
}

export const ownLoopFormat: LoopFormat = {
  plugin: OWN_PLUGIN,
  path: ".claude/hookscope-loop.*.local.md",
  counter: "iteration",
};

const omc = { plugin: "oh-my-claudecode", obeysActive: true };

/** The state files that hookscope knows: Markdown with front matter, or JSON. A new plugin is one row. */
export const loopFormats: readonly LoopFormat[] = [
  ownLoopFormat,
  { plugin: "ralph", path: ".claude/ralph-loop.local.md", counter: "iteration" },
  { plugin: "ralph", path: ".claude/ralph-loop.*.local.md", counter: "iteration" },
  { ...omc, path: ".omc/state/ralph-state.json", counter: "iteration" },
  { ...omc, path: ".omc/state/sessions/*/ralph-state.json", counter: "iteration" },
  { ...omc, path: ".omc/state/ultrawork-state.json", counter: "reinforcement_count" },
  { ...omc, path: ".omc/state/sessions/*/ultrawork-state.json", counter: "reinforcement_count" },
  { plugin: "review-loop", path: ".claude/review-loop.local.md", cue: "review_id", obeysActive: true },
  {
    plugin: "prp-ralph",
    path: ".claude/prp-ralph.state.md",
    counter: "iteration",
    task: "plan_path",
    cue: "plan_path",
    promise: "COMPLETE",
  },
];
