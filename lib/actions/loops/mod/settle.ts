import type { Prevention } from "@/domain/loops/guard";
import type { Choice, StopResult } from "@/domain/loops/mod";
import { replaceVersion } from "@/lib/actions/loops/guard/state";
import { awaitTurn, endTurn } from "@/lib/actions/loops/guard/turns";
import { withholdBlock } from "@/lib/actions/loops/guard/withhold";
import { splitReason } from "@/lib/claude/transcript/refusal";
import type { HomePaths } from "@/lib/home/paths";
import { spoolObservation } from "@/lib/home/spool";
import { type FollowedLoop, isOfLoop, textsOf } from "./hold";

const PATIENCE_MS = 2000;

/** The block stands after all, so its iteration counts. If the loop has moved since, it is left as its owner has it. */
export async function takeStepAgain({ candidate, versions, state, after }: FollowedLoop): Promise<void> {
  const stepped = versions.at(-1);
  if (state !== "restored" || !stepped || !after.file) return;
  if (await awaitTurn(candidate, Date.now() + PATIENCE_MS)) replaceVersion(candidate.path, after, stepped);
  endTurn(candidate);
}

export function logChoice(
  home: HomePaths,
  sessionId: string,
  loop: FollowedLoop,
  choice: Choice,
  result: StopResult,
): void {
  const { owner, plugin, file, commandLine: command, state } = loop;
  const whose = { owner, plugin, stateFile: file.path, prompt: file.prompt };
  if (choice === "join") spoolObservation(home, sessionId, { kind: "loop.joined", data: whose });
  if (choice !== "stop") return;

  const alsoWithheld = doubtfulIn(loop, result);
  const data: Prevention = {
    ...whose,
    command,
    by: "mod",
    hookRan: true,
    statePutBack: state === "restored",
    lapse: state === "unsure" ? "state" : alsoWithheld ? "mixed" : undefined,
    alsoWithheld,
  };
  spoolObservation(home, sessionId, { kind: "hijack.prevented", data });
}

/** What the loop's block said besides its prompt, by the loop guard's measure. */
function doubtfulIn(loop: FollowedLoop, result: StopResult): string | undefined {
  const block = textsOf(result).find((text) => isOfLoop(text, loop));
  if (block === undefined) return undefined;
  const output = { exitCode: 2, stdout: "", stderr: splitReason(block).reason };
  const files = loop.versions.flatMap(({ file }) => file ?? []);
  return withholdBlock(output, { files, hasStepped: false })?.doubtful || undefined;
}
