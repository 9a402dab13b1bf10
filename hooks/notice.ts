import { execFileSync } from "node:child_process";
import type { Notice } from "@/domain/findings/notice";
import { isSafeId } from "@/lib/claude/paths";
import { claimTelling, clearDue } from "@/lib/home/notices";
import { homePaths } from "@/lib/home/paths";
import { hookscope } from "./command";
import type { Handler } from "./hook";

/** The session goes on untold. The next drain marks the notice as due again. */
const TIMEOUT_MS = 25_000;

/** The claim is made here, and not by the process that may be killed, so a notice that is claimed is shown. */
export const giveNotices: Handler = ({ env, sessionId }) => {
  if (!isSafeId(sessionId)) return;
  const home = homePaths(env);
  const options = { encoding: "utf8", timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
  const notices: Notice[] = JSON.parse(
    execFileSync(process.execPath, hookscope("notices", sessionId), options),
  );

  const texts = notices
    .filter(({ findingId }) => claimTelling(home, sessionId, findingId))
    .map(({ text }) => text);
  if (texts.length > 0) process.stdout.write(`${JSON.stringify({ systemMessage: texts.join("\n\n") })}\n`);
  clearDue(home, sessionId);
};
