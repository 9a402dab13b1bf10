import type { Fix } from "@/domain/findings/finding";
import { type HookEntry, isLoaded, switchedOffBy } from "@/domain/hooks/hook";
import { latestOf, type SettingsVersion } from "@/domain/hooks/settings";
import { formatList, plural } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { endOf, type Flaw, spellsOf, type View } from "@/lib/findings/analysis/hooks/settings-spells";
import { detector } from "@/lib/findings/rule";

interface Stoppage extends Flaw {
  /** The file that we were installed in. */
  installedIn: string;
  cause: string;
  /** What is not being recorded. */
  loss: string;
  fix: Fix;
}

export const installCommandFor = (scope: string, folder: string | null) =>
  folder === null ? "hookscope install" : `cd ${shellQuote(folder)} && hookscope install --scope ${scope}`;

const reinstall = ({ source, folder, file }: SettingsVersion): Fix => ({
  action: "install",
  file,
  command: installCommandFor(source, folder),
  label: "Install the hooks again",
  detail:
    "Everything else in the file stays. What was missed is read from the transcripts, as far as they have it.",
});

export const switchOnFix = (file: string, setting: string) => ({
  label: `Remove "${setting}" from ${file}`,
  detail: "While it is true, other hooks do not run either. If it is managed, ask your administrator.",
});

/** Our entry for TaskCreate alone records nothing. */
const isRecorder = ({ ours, matcher }: HookEntry) => ours && matcher !== "TaskCreate";

function* stoppagesIn({ files }: View): Generator<Stoppage> {
  // A file that is void counts as having its hooks: that is `settings-invalid`, and installing cannot mend it.
  const recorded = new Set(
    files.flatMap((file) =>
      isLoaded(file) ? file.hooks.filter(isRecorder).map(({ event }) => event) : (file.installed ?? []),
    ),
  );
  const installs = files.filter(({ installed }) => installed);
  for (const at of installs) {
    const { file, exists, installed = [], missingScripts } = at;
    const stoppage = { at, installedIn: file, fix: reinstall(at) };
    const lost = installed.filter((event) => !recorded.has(event));
    if (lost.length > 0) {
      const isWhole = lost.length === installed.length;
      const some = lost.length > 4 ? plural(lost.length, "event") : formatList(lost);
      const cause = exists ? `${file} was rewritten without hookscope's hooks` : `${file} was removed`;
      yield {
        ...stoppage,
        identity: `dropped ${file}`,
        cause,
        loss: isWhole ? "Recording" : `Recording of ${some}`,
      };
    }
    if (missingScripts) {
      const cause = `${formatList(missingScripts)} ${missingScripts.length > 1 ? "are" : "is"} missing`;
      yield { ...stoppage, identity: "scripts", cause, loss: "Recording" };
    }
  }

  const [install] = installs;
  const off = switchedOffBy(files, "user");
  if (!install || !off) return;
  yield {
    identity: `off ${off.by.file}`,
    at: off.by,
    installedIn: install.file,
    cause: `${off.by.file} sets "${off.setting}"`,
    loss: "Recording",
    fix: { action: "manual", ...switchOnFix(off.by.file, off.setting) },
  };
}

const timeOf = (at: Date) => `${at.toISOString().slice(0, 16).replace("T", " ")} UTC`;

export const recordingStopped = detector("recording-stopped", (history) => {
  const spells = spellsOf(history, (view) => [...stoppagesIn(view)]);
  if (spells.length === 0) return [];
  const installed = latestOf(history.settings()).flatMap(({ file, installed }) => (installed ? file : []));

  return spells
    .filter(({ last }) => installed.includes(last.installedIn))
    .map((spell) => {
      const { identity, open, repeats, first, last } = spell;
      const began = repeats.at(-1) ?? first.at.event;
      return {
        identity,
        open,
        repeats,
        severity: "error",
        summary: `${last.loss} stopped at ${timeOf(began.at)}: ${last.cause}.`,
        story: [{ text: `${first.cause}.`, event: began }, endOf(spell)],
        fixes: open ? [last.fix] : [],
      };
    });
});
