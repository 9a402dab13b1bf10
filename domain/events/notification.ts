/*
 * When a background task ends, the client tells the model in the user's place, and runs the hooks of
 * UserPromptSubmit. That begins a turn, but nobody typed it.
 */

export const NOTIFICATION = "<task-notification>";

export const isNotification = (prompt: unknown) =>
  typeof prompt === "string" && prompt.trimStart().startsWith(NOTIFICATION);

const LABEL = "[background task]";

export function labelOfNotification(text: string): string {
  const [, summary = ""] = /<summary>([^<]*)/.exec(text) ?? [];
  return `${LABEL} ${summary}`;
}

/** Whether somebody typed this event. */
export const isPrompt = ({ kind, label }: { kind: string; label?: string | null }) =>
  kind === "UserPromptSubmit" && !label?.startsWith(LABEL);
