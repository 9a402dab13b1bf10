import { OWN_PLUGIN } from "@/lib/events/own-loop";

export interface LoopFormat {
  plugin: string;
  /** From the folder in which the plugin's hook runs. `*` stands for the owner's session id. */
  path: string;
  /** The field that counts iterations, if there is one. */
  counter?: string;
}

export const ownLoopFormat: LoopFormat = {
  plugin: OWN_PLUGIN,
  path: ".claude/hookscope-loop.*.local.md",
  counter: "iteration",
};

/** The state files that hookscope knows: Markdown with front matter, or JSON. A new plugin is one row. */
export const loopFormats: readonly LoopFormat[] = [
  ownLoopFormat,
  { plugin: "ralph", path: ".claude/ralph-loop.local.md", counter: "iteration" },
  { plugin: "ralph", path: ".claude/ralph-loop.*.local.md", counter: "iteration" },
];
