import { formatList } from "@/domain/text/format";
import { sandboxAdvice, sandboxNeeds } from "@/lib/actions/install/explain-sandbox";
import { writableInSandbox } from "@/lib/claude/settings/sandbox";
import { foldersUpFrom } from "@/lib/platform/worktree";
import type { Places } from "@/lib/runtime/context";
import type { Check, Problem } from "./check";

export function sandboxProblem(places: Places, project: string): Problem | undefined {
  const writable = writableInSandbox(places.claude, places.env, project);
  if (!writable) return undefined;
  const denied = sandboxNeeds(places).filter(
    ({ folder }) => !foldersUpFrom(folder).some((above) => writable.includes(above)),
  );
  if (denied.length === 0) return undefined;
  return {
    code: "sandbox-denies",
    summary: `Sessions are recorded, but with sandbox.enabled the Bash tool cannot use ${formatList(denied.map(({ use }) => use))}.`,
    fix: { label: "Let it write there", detail: sandboxAdvice(places, denied) },
  };
}

export const sandboxCheck: Check = {
  name: "sandbox",
  claim: "The sandbox, if it is on, lets the Bash tool use our commands and its session's folder",
  needsInstall: true,
  examine: (setup) => [sandboxProblem(setup, setup.project) ?? []].flat(),
};
