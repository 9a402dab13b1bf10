import { groupBy, unique } from "@/domain/collections";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { formatList, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import {
  companyOf,
  editsOf,
  intrusions,
  intrusionsAffected,
  lasting,
  linkOf,
  separateWorktrees,
} from "@/lib/findings/analysis/files/edits";
import type { Verb } from "@/lib/findings/analysis/files/git-commands";
import { gitCallsOf, maySweep, type Swept, sweptBy } from "@/lib/findings/analysis/files/git-sweeps";
import type { Draft, Rule } from "@/lib/findings/rule";

export const gitClash: Rule = {
  kind: "git-clash",
  title: "Git clash",
  severity: "error",
  alarms: false,
  betweenSessions: true,
  content: { needs: "tool input" },
  manual: {
    meaning:
      "A session ran `git checkout`, `switch`, `restore`, `stash`, `reset --hard`, `clean` or `commit` over " +
      "another's edits in a running turn. The finding names the command and those files, and is open " +
      "until that turn ends.",
    advice:
      "See what became of the changes with the finding's command, and tell the other session. To prevent " +
      "it, give each session a git work tree of its own.",
  },
  find,
  affected: intrusionsAffected,
};

const MAX_FILES_NAMED = 4;

const discards = { risk: "may have been discarded", look: "status" };
const moves = { risk: "may now be on another branch, or gone", look: "reflog -5" };
const harms: Record<Verb, { risk: string; look: string }> = {
  checkout: moves,
  switch: moves,
  restore: discards,
  reset: discards,
  clean: { risk: "are gone if they were in files that git did not track yet", look: "status" },
  stash: { risk: "may have gone into the stash, or been mixed with it", look: "stash list --stat" },
  commit: { risk: "may have been committed half done", look: "show --stat" },
};

function find(history: History, from?: Date): Draft[] {
  const company = companyOf(history.sessions(from));
  if (from && !gitCallsOf(history, company, from).some((call) => maySweep(history, call))) return [];
  const calls = gitCallsOf(history, company);

  const clashes = intrusions(history, company, editsOf(history, company), calls).flatMap((intrusion) => {
    const swept = sweptBy(history, intrusion, calls);
    return swept ? { ...intrusion, ...swept } : [];
  });
  const folded = groupBy(clashes, ({ call, edits }) => `${call.sessionId} ${edits[0].sessionId}`);

  return lasting(folded, from).map(([identity, all]) => {
    const clash = all.at(-1) ?? all[0];
    const { call, edits, sweep } = clash;
    const [runner, editor] = [shortId(call.sessionId), shortId(edits[0].sessionId)];
    const files = unique(
      all.flatMap(({ edits }) => edits.map(({ file }) => relativeTo(history.worktree, file))),
    );
    const commands = unique(all.flatMap(commandsIn));
    const command = formatList(commandsIn(clash).map((text) => `\`${text}\``));
    const { risk, look } = harms[sweep.verb];
    const check: Fix = {
      action: "manual",
      label: "See what became of the changes",
      detail: `Then tell session ${editor}, which still takes its files to be as it left them.`,
      command: `git -C ${shellQuote(history.worktree)} ${look}`,
    };

    return {
      identity,
      open: all.some(({ running }) => running),
      summary: `Session ${runner} ran ${command} while session ${editor} was in the middle of changing ${nameSome(files)}. Those changes ${risk}.`,
      story: [
        { text: `Session ${editor} changed ${nameSome(files)}, and worked on.`, event: edits.at(-1) },
        { text: `Session ${runner} ran ${command} in the same work tree.`, event: call },
      ],
      repeats: all.map(({ call }) => call),
      facts: [
        { label: "Commands", value: commands.join("\n") },
        { label: "Files", value: files.join("\n") },
      ],
      link: linkOf(clash, { kind: "work tree", name: history.worktree }),
      fixes: [check, separateWorktrees(history)],
    };
  });
}

const commandsIn = ({ staging, sweep }: Swept) =>
  [...(staging ? [staging] : []), sweep].map(({ text }) => oneLine(text, 80));

function nameSome(files: readonly string[]): string {
  const more = files.length - MAX_FILES_NAMED;
  return formatList(more > 0 ? [...files.slice(0, MAX_FILES_NAMED), plural(more, "more file")] : files);
}
