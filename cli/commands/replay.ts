import { Command, InvalidArgumentError } from "commander";
import { openAndUpgrade } from "@/cli/open";
import { say, sayJson, warn } from "@/cli/output";
import { Refusal } from "@/domain/errors";
import { formatDuration } from "@/domain/text/format";
import { planReplay } from "@/lib/actions/hooks/plan-replay";
import { type Replay, replay } from "@/lib/actions/hooks/replay";

const positive = (form: RegExp, expected: string) => (text: string) => {
  if (form.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError(`Expected ${expected}.`);
};

export const replayCommand = new Command("replay")
  .description("run a hook again on a recorded input, and say how Claude Code would treat its answer")
  .argument("<event>", "the id of a hook.run, or of a client's event", positive(/^\d+$/, "an event's id"))
  .option("--command <command>", "run this in place of the recorded hook")
  .option(
    "--timeout <seconds>",
    "in place of the hook's own limit",
    positive(/^[\d.]+$/, "a number of seconds"),
  )
  .option("--json", "print the result as one line of JSON")
  .action(async (id: number, _: unknown, self: Command) => {
    // `hooks` has a --json too, and takes it first.
    const { command, timeout, json } = self.optsWithGlobals<{
      command?: string;
      timeout?: number;
      json?: true;
    }>();
    const plan = planReplay(openAndUpgrade(process.env), id, {
      command,
      timeoutMs: timeout && timeout * 1000,
    });
    for (const warning of plan.warnings) warn(`Warning: ${warning}`);

    // The hook has a process group of its own, which the terminal's signals do not reach.
    const interrupt = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupt.abort());
    const result = await replay(plan, interrupt.signal);
    if (interrupt.signal.aborted) throw new Refusal("The replay was interrupted, and the hook was ended.");
    if (json) sayJson({ eventId: id, ...result });
    else say(describe(result));
  });

function describe(result: Replay): string {
  const { event, command, cwd, exitCode, signal, timedOut, durationMs, recorded, differences } = result;
  const ending = timedOut ? "Timed out" : signal ? `Killed by ${signal}` : `Exit ${exitCode}`;
  const then = recorded?.durationMs ? ` (recorded: ${formatDuration(recorded.durationMs)})` : "";
  const streams = { Output: result.stdout, "Standard error": result.stderr, Exports: result.exports };
  const comparison = differences.length > 0 ? differences : ["It is the same, as far as that was recorded."];
  return [
    `${event} hook: ${command}\nIn ${cwd}\n${ending} after ${formatDuration(durationMs)}${then}`,
    ...Object.entries(streams).flatMap(([title, text]) =>
      text.trim() ? `${title}:\n${text.trimEnd().replace(/^/gm, "  ")}` : [],
    ),
    `Claude Code would ${result.effect}.${recorded ? `\nAgainst the recorded run: ${comparison.join(" ")}` : ""}`,
  ].join("\n\n");
}
