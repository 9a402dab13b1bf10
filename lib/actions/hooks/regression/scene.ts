import { Refusal } from "@/domain/errors";
import { fileEditingTools, fileOf, type Payload } from "@/domain/events/payload";
import { hasTool } from "@/lib/claude/dispatch/events";
import { statOf } from "@/lib/platform/files";
import { literal, type Moves, quote } from "./literal";

/** The code that makes a recorded event happen again. */
export interface Scene {
  /** Statements that come before the session. */
  setUp: string[];
  /** The fields of `world.run`'s options. */
  options: string[];
  /** What tells the firing from others of its event. */
  of?: string;
}

const withOptions = (...options: string[]): Scene => ({ setUp: [], options });

export function sceneOf(event: string, payload: Payload, moves: Moves): Scene {
  const { prompt, source, last_assistant_message: reply } = payload;
  const compaction = withOptions('prompt: ["Hello", "/compact"]');
  if (hasTool(event) && event !== "PermissionDenied") return sceneOfCall(event, payload, moves);
  if (event.startsWith("UserPrompt")) return withOptions(`prompt: ${literal(recorded(prompt), moves)}`);
  if (event === "Stop") return reply ? withOptions(`script: ${literal([reply], moves)}`) : withOptions();
  if (event === "PreCompact" || event === "PostCompact") return compaction;
  if (event === "SessionEnd") return withOptions();
  if (event === "SessionStart" && source === "compact") return { ...compaction, of: quote(source) };
  if (event === "SessionStart" && source === "resume") return withOptions("resume: await world.run()");
  if (event === "SessionStart" && source === "startup") return withOptions();
  if (event.startsWith("Subagent")) {
    const input = {
      description: "Help",
      prompt: "Hello",
      subagent_type: payload.agent_type || "general-purpose",
    };
    return withOptions(`script: [tool("Agent", ${literal(input)})]`);
  }
  throw new Refusal(
    `No test can set off this ${event}. Name a tool call, a prompt, a Stop, a compaction or a new session's start.`,
  );
}

function recorded<Value>(value: Value | undefined): Value {
  if (value !== undefined) return value;
  throw new Refusal("What set this event off was not recorded whole, so no test can repeat it.");
}

function sceneOfCall(event: string, payload: Payload, moves: Moves): Scene {
  const [name, input] = [recorded(payload.tool_name), recorded(payload.tool_input)];
  const code = (value: unknown) => literal(value, moves);
  const setUp: string[] = [];
  const script = ["call"];

  const file = fileEditingTools.some((tool) => tool === name) ? fileOf(payload) : undefined;
  if (file !== undefined) {
    // The client refuses, before any hook, a change to a file that was not read or lacks the text to replace.
    const isMoved = code(file).startsWith("`${");
    const before = typeof input.old_string === "string" ? input.old_string : "";
    if (isMoved && before) setUp.push(`world.write(${code(file)}, ${code(before)});`);
    if (before || statOf(file)) script.unshift(`tool("Read", ${code({ file_path: file })})`);
  } else if (name === "Read" && event === "PostToolUse" && code(fileOf(payload)).startsWith("`${")) {
    setUp.push(`world.write(${code(fileOf(payload))}, ${code(contentRead(payload))});`);
  }

  const pretence = name === "Bash" ? pretenceOf(event, payload) : undefined;
  const { command, description: _, ...others } = input;
  const isPlain = name === "Bash" && typeof command === "string" && Object.keys(others).length === 0;
  const whole = `tool(${quote(name)}, ${code(input)})`;
  const call = isPlain
    ? `bash(${[command, pretence].flatMap((part) => (part === undefined ? [] : code(part))).join(", ")})`
    : pretence
      ? `{ ...${whole}, ...${code(pretence)} }`
      : whole;
  return {
    setUp: [...setUp, `const call = ${call};`],
    options: [`script: [${script.join(", ")}]`, ...(event === "PermissionRequest" ? ["allow: []"] : [])],
    of: "call",
  };
}

const contentRead = ({ tool_response }: Payload) =>
  String((tool_response as { file?: { content?: unknown } } | undefined)?.file?.content ?? "");

/** The command does not run in a test, so it is given the result that it had. */
function pretenceOf(event: string, { tool_response, error = "" }: Payload) {
  if (event === "PostToolUseFailure") {
    const [, status = "1", output = ""] = /^Exit code (\d+)\n?(.*)$/s.exec(error) ?? [];
    return { output, exitCode: Number(status) };
  }
  const { stdout } = (tool_response ?? {}) as { stdout?: unknown };
  return typeof stdout === "string" && stdout ? { output: stdout } : undefined;
}
