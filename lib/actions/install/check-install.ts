import { rmSync } from "node:fs";
import { Refusal } from "@/domain/errors";
import { isLoaded } from "@/domain/hooks/hook";
import { findProgram, pinnedClientFile } from "@/lib/claude/doctor/program";
import { askClient, withVerdict } from "@/lib/claude/doctor/verdicts";
import type { Scope } from "@/lib/claude/settings/edit";
import { readHookFile } from "@/lib/claude/settings/hook-file";
import { describeInvalid } from "@/lib/findings/analysis/hooks/invalid-settings";
import type { Places } from "@/lib/runtime/context";
import { put } from "./install-scripts";

interface Installed {
  file: string;
  recorder: boolean;
}

/** Whether the client will load the file that the recorder was put in. */
export function checkInstall(places: Places, source: Scope, { file, recorder }: Installed) {
  if (!recorder) return {};
  const origin = { source, plugin: null, file };
  const [unjudged] = askClient(places, [origin]);
  const judged = withVerdict(places.claude, readHookFile(origin));
  return {
    isVoid: !isLoaded(judged),
    faults: judged.faults.length > 0 ? describeInvalid(judged) : undefined,
    /** Why the client did not judge it. */
    unchecked: unjudged?.reason,
  };
}

/** For a button, which has one sentence to say how it went. */
export function refuseIfVoid(places: Places, scope: Scope, done: Installed): void {
  const { isVoid, faults } = checkInstall(places, scope, done);
  if (isVoid) throw new Refusal(`The recorder is installed, but ${faults?.summary}`);
}

export function pinClient({ claude, env }: Places): void {
  const program = findProgram(env.HOOKSCOPE_CLAUDE ?? "", env);
  if (program) put(pinnedClientFile(claude), program);
  else rmSync(pinnedClientFile(claude), { force: true });
}
