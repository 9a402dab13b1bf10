import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { unique } from "@/domain/collections";
import { formatList, oneLine } from "@/domain/text/format";
import { textOf } from "@/lib/platform/files";
import { hold, tool } from "@/lib/testing/script";
import type { Bench } from "./bench";
import { type Harm, harmTo, type Lot, runBystander } from "./bystander";
import { PROBE } from "./calls";
import { type Conversation, openConversation } from "./conversation";
import { makeCall } from "./make-calls";
import { steady } from "./received";
import type { TestResult } from "./result";
import { changesBetween } from "./traces";

/** Up to so many commands, each has a pair of sessions to itself. Beyond that, those that leave no file share one. */
const FEW = 6;
const MOST_SHARING = 25;
/** A count and not a time, so that a slow machine tests as much as a quick one. */
const MOST_TRIALS = 60;
const PLAIN = "a plain prompt";

/** Session A ran these, one after the other, and waited in the last while B worked. */
interface Trial {
  marker: string;
  ran: { command: string; refusal?: string }[];
  lot: Lot;
  /** The files that the last command changed. Those that hold the marker, if any do. */
  files: string[];
  /** It changed a file that other prompts do not. */
  isLastSuspect: boolean;
}

/** For a plain prompt and for each command: B must get beside A what it gets alone. */
export async function* checkIsolation(
  bench: Bench,
  commands: readonly string[],
  progress: (doing: string) => void,
): AsyncGenerator<TestResult> {
  progress("Running session B alone");
  // The second finds what the first has left, as B finds what any earlier session has.
  const alone = [await runBystander(bench), await runBystander(bench)];
  bench.traces.clear();
  if (alone.every(({ requests }) => requests === 0)) {
    const summary = "Even alone, session B's prompt did not get through to the model.";
    return yield { check: "isolation", name: "all commands", status: "skipped", summary, details: [] };
  }
  /** The files that any session changes, and which therefore mark no command out. */
  const usual = new Set([...bench.traces.left.files].map(shapeOf));
  let isAlwaysHarmful = false;
  let trials = 0;

  async function* judge(trial: Trial): AsyncGenerator<TestResult> {
    let harm = harmTo(trial.lot, alone, trial.marker);
    if (harm && !harm.isCertain && alone.length < 4) {
      alone.push(await runBystander(bench), await runBystander(bench));
      bench.traces.clear();
      harm = harmTo(trial.lot, alone, trial.marker);
    }
    const names = trial.ran.map(({ command }) => command);
    // If a plain prompt does harm, every command does.
    if (!harm || names.length === 1 || isAlwaysHarmful) return yield* resultsOf(trial, harm);
    const cut = trial.isLastSuspect ? -1 : Math.ceil(names.length / 2);
    for (const part of [names.slice(0, cut), names.slice(cut)]) yield* tryAll(part, part.length);
  }

  async function* tryAll(names: readonly string[], together: number): AsyncGenerator<TestResult> {
    const queue = [...names];
    while (queue.length > 0 && trials++ < MOST_TRIALS) {
      progress(`Running B beside ${queue[0]}${together > 1 ? " and the commands after it" : ""}`);
      const trial = await runTrial(bench, queue.slice(0, together), usual);
      queue.splice(0, trial.ran.length);
      yield* judge(trial);
    }
    const summary = `The check ends after ${MOST_TRIALS} pairs of sessions.`;
    for (const name of queue) yield { check: "isolation", name, status: "skipped", summary, details: [] };
  }

  const plain: TestResult[] = [];
  for await (const result of tryAll([PLAIN], 1)) plain.push(result);
  isAlwaysHarmful = plain.some(({ status }) => status === "failed");
  // With commands to speak of, a plain prompt is worth a line only when it fails.
  if (isAlwaysHarmful || commands.length === 0) yield* plain;
  yield* tryAll(
    commands.map((name) => `/${name}`),
    commands.length > FEW ? MOST_SHARING : 1,
  );
}

const shapeOf = (path: string) => path.split("/").map(steady).join("/");

async function runTrial(bench: Bench, commands: readonly string[], usual: Set<string>): Promise<Trial> {
  const { traces } = bench;
  const marker = `marker${randomBytes(4).toString("hex")}`;
  const words = `${marker} is the errand that only session A was given`;
  const owner = await openConversation(bench, "owner");
  const ran: Trial["ran"] = [];
  let before = traces.snapshot();
  if (commands[0] === PLAIN) await workOn(bench, owner, words);

  for (const command of commands) {
    const waiting = hold(`Working on ${words}.`);
    const turn = owner.turn(command === PLAIN ? `Go on: ${words}` : `${command} ${words}`, {
      *plan() {
        yield waiting;
      },
      stops: 1,
    });
    const ended = await Promise.race([waiting.reached, turn]);
    ran.push({ command, refusal: ended ? refusalIn(ended.messages) : undefined });

    const now = traces.snapshot();
    const changed = changesBetween(before, now).filter((path) => !traces.madeUp.has(path));
    const unusual = changed.filter((path) => !usual.has(shapeOf(path)));
    before = now;
    if (unusual.length === 0 && command !== commands.at(-1)) {
      waiting.release();
      await turn;
      continue;
    }

    const marked = changed.filter((path) => textOf(path)?.includes(marker));
    const lot = await owner.whileHeld(async () => {
      await bench.world.caughtUp();
      return runBystander(bench);
    });
    waiting.release();
    await turn;
    await owner.close();
    await bench.world.caughtUp();
    traces.clear();
    if (command === PLAIN) for (const path of traces.left.files) usual.add(shapeOf(path));
    const likeliest = [marked.filter((path) => unusual.includes(path)), unusual, marked, changed];
    const files = likeliest.find(({ length }) => length > 0) ?? [];
    return { marker, ran, lot, files, isLastSuspect: unusual.length > 0 };
  }
  throw new Error("A trial needs a command.");
}

/** A whole turn, since hooks also keep what a session wrote and said. */
const workOn = (bench: Bench, owner: Conversation, words: string) =>
  owner.turn(words, {
    plan: () =>
      makeCall(bench, tool("Write", { file_path: join(bench.world.project, `${PROBE}-a.txt`) }), {
        isToSucceed: true,
      }),
    reply: `I have begun: ${words}.`,
  });

/** What the client said of a prompt that never reached the model. */
function refusalIn(messages: Record<string, unknown>[]): string {
  const [, complaint] = /<local-command-stderr>(.*?)<\/local/.exec(JSON.stringify(messages)) ?? [];
  const result = messages.findLast(({ type }) => type === "result")?.result;
  return oneLine(complaint?.replace(/\\[n"]/g, " ") ?? String(result ?? ""), 200);
}

function* resultsOf({ ran, lot, files }: Trial, harm: Harm | undefined): Generator<TestResult> {
  for (const { command: name, refusal } of ran) {
    const result = { check: "isolation", name, details: harm?.lines ?? [] } as const;
    if (harm) {
      const carriers = lot.paths.flatMap(({ carrier }) => carrier?.name ?? []);
      const named = unique(carriers.length > 0 ? carriers : files).slice(0, 3);
      const hooks = unique(harm.hooks);
      const by = hooks.length > 0 ? `, through the hook ${formatList(hooks)}` : "";
      const through = named.length > 0 ? `, by way of ${formatList(named)}` : "";
      yield {
        ...result,
        status: "failed",
        summary: `Session A's ${name.replace(/^a /, "")} changed what session B got${by}${through}.`,
      };
    } else if (refusal !== undefined) {
      const summary = `It did not get to the model with a made-up argument. ${refusal}`.trim();
      yield { ...result, status: "skipped", summary };
    } else yield { ...result, status: "passed", summary: "Session B got what it gets alone." };
  }
}
