export interface LoopFormat {
  plugin: string;
  /** From the folder in which the plugin's hook runs. `*` stands for the owner's session id. */
  path: string;
  /** The field that counts iterations, if there is one. */
  counter?: string;
}

/** The state files that hookscope knows: Markdown with front matter, or JSON. A new plugin is one row. */
export const loopFormats: readonly LoopFormat[] = [
  { plugin: "ralph", path: ".claude/ralph-loop.local.md", counter: "iteration" },
  { plugin: "ralph", path: ".claude/ralph-loop.*.local.md", counter: "iteration" },
];
