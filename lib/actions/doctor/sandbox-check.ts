import type { Places } from "@/lib/actions/context";
import { sandboxAdvice, sandboxNeeds } from "@/lib/actions/sandbox-advice";
import { writableInSandbox } from "@/lib/claude/sandbox-settings";
import { foldersUpFrom } from "@/lib/claude/worktree";
import { formatList } from "@/lib/text/format";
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
  examine: (patient) => [sandboxProblem(patient, patient.project) ?? []].flat(),
};
