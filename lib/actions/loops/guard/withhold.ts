import type { HookOutput, StateFile } from "@/domain/loops/guard";
import { isObject, parseJson } from "@/domain/text/json";
import { bracesIn } from "@/lib/claude/dispatch/answer";
import { wordsOf } from "@/lib/findings/analysis/loops/guard-claims";

export interface ForeignLoops {
  /** Every version of their state files that the hook could have read. */
  files: readonly StateFile[];
  /** The hook has moved one of them on, so its block is the loop's even if none quotes the prompt. */
  hasStepped: boolean;
}

export interface Withholding {
  output: HookOutput;
  /** What the block said besides the prompt and the usual talk of a loop. It may be another check's. */
  doubtful: string;
}

const LOOP_TALK =
  /loop|ralph|iterat|\bround\b|\bcycle\b|\bturns?\b|promise|\bcontinue\b|keep (?:going|working)|\btask\b|not stop/i;

const cueOf = ({ cue, prompt }: StateFile) => wordsOf(cue || prompt);

const quotesAny = (text: string, files: readonly StateFile[]) =>
  files.some((file) => cueOf(file).trim() !== "" && wordsOf(text).includes(cueOf(file)));

/** A Stop hook's output less its loop's block and messages. Undefined if it has no such block. */
export const withholdBlock = (
  output: HookOutput,
  { files, hasStepped }: ForeignLoops,
): Withholding | undefined =>
  withholdWhere(output, files, (text) => quotesAny(text, files)) ??
  (hasStepped ? withholdWhere(output, files, () => true) : undefined);

function withholdWhere(
  output: HookOutput,
  files: readonly StateFile[],
  isForeign: (reason: string) => boolean,
): Withholding | undefined {
  const withheld: string[] = [];
  const withhold = (text: unknown) => typeof text === "string" && isForeign(text) && withheld.push(text) > 0;
  const isLoops = (line: string) =>
    LOOP_TALK.test(line) ||
    !/\p{L}/u.test(line) ||
    quotesAny(line, files) ||
    files.some(({ prompt }) => wordsOf(prompt).includes(wordsOf(line)));
  const restOf = (text: string) =>
    text
      .split("\n")
      .filter((line) => !isLoops(line))
      .join("\n");

  function withholdFrom(answer: Record<string, unknown>): Record<string, unknown> | undefined {
    const { decision, reason = "", hookSpecificOutput: specific, systemMessage, ...rest } = answer;
    const blocks = decision === "block" && withhold(reason);
    const feeds = isObject(specific) && withhold(specific.additionalContext);
    if (!blocks && !feeds) return undefined;
    return {
      ...rest,
      ...(!blocks && decision !== undefined && { decision, reason }),
      hookSpecificOutput: feeds ? undefined : specific,
      systemMessage: (typeof systemMessage === "string" && restOf(systemMessage)) || undefined,
    };
  }

  function withholdFromStdout(stdout: string): string {
    // A check and a loop may each print a document. The loop's is the last.
    for (const { from, to, text } of bracesIn(stdout).toReversed()) {
      const { value } = parseJson(text);
      const kept = isObject(value) && withholdFrom(value);
      if (!kept) continue;
      const others = stdout.slice(0, from) + stdout.slice(to);
      return others.trim() ? others : JSON.stringify(kept).replace(/^\{\}$/, "");
    }
    return stdout;
  }

  const stdout = withholdFromStdout(output.stdout);
  const refuses = output.exitCode === 2 && withhold(output.stderr);
  if (withheld.length === 0) return undefined;
  return {
    output: refuses ? { exitCode: 0, stdout, stderr: "" } : { ...output, stdout },
    doubtful: restOf(withheld.join("\n")),
  };
}
