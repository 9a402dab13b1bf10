const FLAG = /(?<=^|\s)--[a-z][\w-]*(?:(?:=|[ \t]+(?!--))(?:"[^"\n]*"|'[^'\n]*'|\S+))?/g;

/** A prompt less what a shell and a plugin's argument parser do to it on its way into a state file. */
export const gist = (text: string) =>
  text
    .replace(FLAG, " ")
    .replace(/["'`\\]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** Shorter text than this turns up inside other text by chance. */
const DISTINCTIVE = 16;

/** Whether a text carries a prompt: as all of itself, as a line, after a label, or merely `somewhere`. */
export function carries(text: string, prompt: string): "whole" | "somewhere" | undefined {
  const [all, wanted] = [gist(text), gist(prompt)];
  if (wanted === "" || !all.includes(wanted)) return undefined;
  const lines = [all, ...text.split("\n").map(gist)];
  if (lines.some((line) => line === wanted || line.endsWith(`: ${wanted}`))) return "whole";
  return wanted.length >= DISTINCTIVE ? "somewhere" : undefined;
}

export function flagValue(text: string, name: string): string | undefined {
  const [, ...forms] = new RegExp(`--${name}[= ]+(?:"([^"]*)"|'([^']*)'|(\\S+))`).exec(text) ?? [];
  return forms.find((form) => form !== undefined);
}

/** A slash command as the task that it was given. One word, as in `/review 12`, says too little without it. */
export function taskOf(prompt: string): string {
  const [, command, args] = /^(\/[\w:.-]+) (.+)$/.exec(prompt) ?? [];
  if (!args) return prompt;
  const task = args
    .replace(FLAG, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
  return task.includes(" ") ? task : `${command} ${task}`.trim();
}
