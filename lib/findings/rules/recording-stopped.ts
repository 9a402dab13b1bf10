import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { type HookEntry, isLoaded, switchedOffBy } from "@/domain/hooks/hook";
import { latestOf, type SettingsVersion } from "@/domain/hooks/settings";
import { formatList, plural } from "@/domain/text/format";
import { installCommandFor, switchOnFix } from "@/lib/findings/analysis/hooks/install-fixes";
import { endOf, type Flaw, flawPeriods, type View } from "@/lib/findings/analysis/hooks/settings-flaws";
import { unexplainedSilence } from "@/lib/findings/analysis/hooks/silences";
import type { Draft, Rule } from "@/lib/findings/rule";

export const recordingStopped: Rule = {
  kind: "recording-stopped",
  title: "Recording stopped",
  severity: "error",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "hookscope was installed, and its hooks have gone from the settings, its scripts are missing, or " +
      "`disableAllHooks` is set. Or a session that began after the install went on while none of them " +
      "fired, and did not choose that with a flag such as `--bare` or `--setting-sources`.",
    advice:
      "Press its button or run `hookscope install`, or remove `disableAllHooks`. If you meant to stop, " +
      "`hookscope uninstall` removes the finding.",
  },
  find: (history) => [...findStoppages(history), ...unexplainedSilence(history)],
};

interface Stoppage extends Flaw {
  /** The file that we were installed in. */
  installedIn: string;
  cause: string;
  /** What is not being recorded. */
  loss: string;
  fix: Fix;
}

const reinstall = ({ source, folder, file }: SettingsVersion): Fix => ({
  action: "install",
  file,
  command: installCommandFor(source, folder),
  label: "Install the hooks again",
  detail:
    "Everything else in the file stays. What was missed is read from the transcripts, as far as they have it.",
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

function findStoppages(history: History): Draft[] {
  const periods = flawPeriods(history, (view) => [...stoppagesIn(view)]);
  if (periods.length === 0) return [];
  const installed = latestOf(history.settings()).flatMap(({ file, installed }) => (installed ? file : []));

  return periods
    .filter(({ last }) => installed.includes(last.installedIn))
    .map((period) => {
      const { identity, open, repeats, first, last } = period;
      const began = repeats.at(-1) ?? first.at.event;
      return {
        identity,
        open,
        repeats,
        summary: `${last.loss} stopped at ${timeOf(began.at)}: ${last.cause}.`,
        story: [{ text: `${first.cause}.`, event: began }, endOf(period)],
        fixes: open ? [last.fix] : [],
      };
    });
}
