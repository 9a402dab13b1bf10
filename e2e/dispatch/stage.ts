import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "@/domain/text/shell";
import { expect } from "@/e2e/support/world";
import { jsonLines } from "@/lib/testing/process";
import { bash, tool } from "@/lib/testing/script";
import { wordsIn } from "./answer-cases";
import { hooksBlock } from "./witness";

/** How many hooks answer each event of a turn. */
export const HOOKS = 3;

/**
 * Plays the answer that waits for it, once. Pipes chain the hooks of an event, so that none ends before all have
 * begun, and each only after the client has reaped the one before it: the order of the answers is the test's choice.
 */
const PLAYER = `[ -e "$1.code" ] && [ ! -e "$1.pid" ] || exit 0
echo $$ >"$1.pid"
. "$1.code"
[ -z "$holds" ] || exec 3>"$holds"
if [ -n "$awaits" ]; then
  read -r nothing <"$awaits"
  read -r pid <"$after.pid"
  while kill -0 "$pid" 2>/dev/null; do sleep 0.02; done
  sleep 0.02
fi
printf %s "$stdout"
printf %s "$stderr" >&2
exit "$code"
`;

function hasEnded(pidFile) {
  if (!existsSync(pidFile)) return false;
  try {
    return !process.kill(Number(readFileSync(pidFile, "utf8")), 0);
  } catch {
    return true;
  }
}

/** Makes a file to be read. One outside the project cannot be without a permission. */
export const fileIn = (world) => (name, gated) =>
  world.write(join(gated ? world.home : world.project, name), `This is ${name}!`);

/** A session in which each turn tries one case: `{ id, event, answers }`, and for a tool's event `gated`. */
export async function openStage(world, version, slotsByEvent, opening?) {
  const folder = join(world.root, "answers");
  const player = world.write(join(world.root, "player.sh"), PLAYER);
  const pipes = Array.from({ length: HOOKS - 1 }, (_, at) => join(world.root, `pipe${at}`));
  await world.start("mkfifo", pipes).done;
  const hooks = Object.entries(slotsByEvent).flatMap(([event, length]) =>
    Array.from({ length }, (_, slot) => ({
      event,
      command: `set -- ${folder}/${event}${slot}; . ${player}`,
    })),
  );
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify({ hooks: hooksBlock(hooks) }));

  function prepare({ event, answers, slots = answers.map((_, at) => at) }) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    const places = slots.map((slot) => join(folder, `${event}${slot}`));
    for (const [at, { exitCode, stdout, stderr }] of answers.entries()) {
      const [holds = "", awaits = ""] = event === "SessionStart" ? [] : [pipes[at], pipes[at - 1]];
      const after = places[at - 1] ?? "";
      const fields = Object.entries({ code: `${exitCode}`, stdout, stderr, holds, awaits, after });
      world.write(
        `${places[at]}.code`,
        fields.map(([name, text]) => `${name}=${shellQuote(text)}\n`).join(""),
      );
    }
    return () => places.every((place) => hasEnded(`${place}.pid`));
  }

  let replies = [];
  const openingPlayed = opening && prepare(opening);
  const session = await world.claude({
    version,
    prompt: null,
    allowed: "Bash",
    script: () => replies.shift(),
  });

  function callFor({ id, event, gated }) {
    if (event === "PostToolUseFailure") return bash("false");
    if (event.startsWith("Subagent")) {
      const task = {
        subagent_type: "general-purpose",
        description: id,
        prompt: id,
        run_in_background: false,
      };
      return ({ body }) => tool(body.tools.some(({ name }) => name === "Agent") ? "Agent" : "Task", task);
    }
    if (/Tool|Permission/.test(event)) return tool("Read", { file_path: fileIn(world)(id, gated) });
  }

  const toldModel = new Set();
  async function takeTurn(prompt) {
    const messages = await session.say(prompt);
    const requests = session.requests.splice(0);
    for (const word of wordsIn(JSON.stringify(requests.map(({ body }) => body.messages))))
      toldModel.add(word);
    const [, read = null] = /This is (c[\d.]+)!/.exec(JSON.stringify(messages)) ?? [];
    return { requests: requests.length, read };
  }

  return {
    async play(one) {
      const played = one === opening ? openingPlayed : prepare(one);
      replies = [callFor(one)];
      const turn = await takeTurn(`Case ${one.id}`);
      // Once a hook has refused, the client may not wait for the others.
      await expect.poll(played, { message: `The hooks of ${one.id} end`, intervals: [20] }).toBe(true);
      return turn;
    },
    async close() {
      // What ended the last turn reaches the model only in the next.
      prepare({ answers: [] });
      replies = [];
      await takeTurn("Goodbye");
      session.stdin.end();
      await session.done;
      const file = join(
        world.claudeDir,
        "projects",
        world.project.replace(/\W/g, "-"),
        `${session.id}.jsonl`,
      );
      return { toldModel: [...toldModel], transcript: jsonLines(readFileSync(file, "utf8")) };
    },
  };
}
