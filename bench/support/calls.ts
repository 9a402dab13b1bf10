import type { Chance } from "./chance";
import { code, FILES } from "./text";

export interface Call {
  tool_name: string;
  tool_use_id: string;
  tool_input: Record<string, unknown>;
  tool_response: Record<string, unknown>;
}

const COMMANDS = [
  "npm test --",
  "npx tsc --noEmit",
  "git diff",
  "git log --oneline",
  "grep -n TODO",
  "wc -l",
];

/** A tool call that reads or writes `size` characters of source code. */
export function toolCall(chance: Chance, project: string, size: number): Call {
  const file = chance.pick(FILES);
  const [file_path, text] = [`${project}/${file}`, code(chance, size)];
  const bash = () => [
    "Bash",
    { command: `${chance.pick(COMMANDS)} ${file}`, description: "Check the change" },
    { stdout: text, stderr: "", interrupted: false },
  ];
  const read = () => ["Read", { file_path }, { type: "text", file: { filePath: file_path, content: text } }];
  const edit = () => [
    "Edit",
    { file_path, old_string: text.slice(0, size / 3), new_string: text.slice(size / 3) },
    { filePath: file_path, userModified: false },
  ];
  const write = () => ["Write", { file_path, content: text }, { type: "create", filePath: file_path }];
  const [tool_name, tool_input, tool_response] = chance.pick([
    bash,
    bash,
    bash,
    read,
    read,
    read,
    edit,
    write,
  ])();
  return { tool_name, tool_input, tool_response, tool_use_id: `toolu_${chance.hex(24)}` };
}
