import { join } from "node:path";
import type { ClaudePaths } from "@/lib/claude/paths";
import { clientHas } from "@/lib/claude/versions";
import { textOf } from "@/lib/platform/files";

/*
 * The files only make the commands known to the client. Our UserPromptSubmit hook does the work, because it
 * alone gets the text as it was typed, with no shell in between.
 */
const commands = {
  loop: {
    head: [
      "description: Repeat a prompt in this session alone, each time that it tries to stop",
      'argument-hint: "PROMPT [--max-iterations N] [--completion-promise TEXT]"',
    ],
    body: "Work on the task of the loop that hookscope has just started.",
  },
  cancel: {
    head: ["description: Cancel this session's loop"],
    body: "Repeat in one sentence what hookscope has just said of this session's loop, then stop.",
  },
};

export type SlashCommand = keyof typeof commands;
export const slashCommands = Object.keys(commands) as SlashCommand[];

const MARK = "# hookscope install and uninstall manage this file for as long as it has this line.";

export const slashCommandFile = ({ config }: ClaudePaths, name: SlashCommand) =>
  join(config, "commands", "hookscope", `${name}.md`);

/** Whose the file of that name is, if there is one. */
export function slashCommandAuthor(claude: ClaudePaths, name: SlashCommand) {
  const text = textOf(slashCommandFile(claude, name));
  return text === undefined ? undefined : text.includes(MARK) ? "hookscope" : "user";
}

export function slashCommandText(name: SlashCommand, clientVersion: string | null): string {
  const { head, body } = commands[name];
  // Unless the text uses an argument, the client appends them all, and older clients then run any !`command`
  // in them. So it uses one that is never there.
  const noArgument =
    clientVersion && clientHas(clientVersion, "bracketed-arguments")
      ? "$ARGUMENTS[999999]"
      : "$ARGUMENTS.999999";
  return [
    "---",
    MARK,
    ...head,
    "disable-model-invocation: true",
    "---",
    "",
    body,
    "If hookscope has said nothing, its hooks are not running here: tell the user to run `hookscope install`.",
    "",
    `<!-- ${noArgument} -->`,
    "",
  ].join("\n");
}
