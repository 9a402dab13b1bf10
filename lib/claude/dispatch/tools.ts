import type { Has } from "./client";

const firstRenamed: [string, string][] = [
  ["Task", "Agent"],
  ["KillShell", "TaskStop"],
  ["AgentOutputTool", "TaskOutput"],
  ["BashOutputTool", "TaskOutput"],
];

const laterRenamed: [string, string][] = [
  ["KillBash", "TaskStop"],
  ["AgentOutput", "TaskOutput"],
  ["BashOutput", "TaskOutput"],
  ["ListMcpResources", "ListMcpResourcesTool"],
  ["ReadMcpResource", "ReadMcpResourceTool"],
];

/** A tool's name, and the earlier ones by which a hook may still know it. */
export function namesOfTool(tool: string, has: Has): string[] {
  const renamed = [
    ...(has("tool-aliases") ? firstRenamed : []),
    ...(has("more-tool-aliases") ? laterRenamed : []),
  ];
  return [tool, ...renamed.flatMap(([earlier, now]) => (now === tool ? earlier : []))];
}

/** For telling a misspelt name. Clients add tools, so one that is missing here may well exist. */
export const knownTools = [
  ...["Bash", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Glob", "Grep", "LSP"],
  ...["WebFetch", "WebSearch", "Agent", "Task", "Skill", "Workflow", "Monitor", "ToolSearch", "SendMessage"],
  ...["TodoWrite", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "TaskStop"],
  ...["AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree"],
];
