import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { unique } from "@/domain/collections";
import { CLIENTS, CURRENT_CLIENT } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { runOfResult } from "@/lib/claude/dispatch/answer";
import { foldEffects } from "@/lib/claude/dispatch/fold";
import { clientHas } from "@/lib/claude/versions";
import { casesFor, wordsIn } from "./answer-cases";
import { SEEDS } from "./seeds";
import { fileIn, HOOKS, openStage } from "./stage";

/** How many cases each event gets, and how often the model is asked in a turn that no hook changes. */
const events = {
  UserPromptSubmit: { count: 12, requests: 1 },
  PreToolUse: { count: 24, requests: 2 },
  PostToolUse: { count: 8, requests: 2 },
  PostToolUseFailure: { count: 3, requests: 2 },
  Stop: { count: 8, requests: 1 },
  SubagentStart: { count: 2, requests: 3 },
  SubagentStop: { count: 3, requests: 3 },
  // With `-p`, older clients fire neither.
  PermissionRequest: { count: 12, requests: 2, only: CURRENT_CLIENT },
  PostToolBatch: { count: 8, requests: 2, only: CURRENT_CLIENT },
};

const sorted = (words) => unique(words).sort();

/** A preview holds the beginning of a text and not its end. */
const wordsOfEffects = (effects) =>
  sorted(effects.flatMap(({ text = "", cut }) => wordsIn(text).slice(0, cut ? 1 : undefined)));

function predict({ id, event, gated, answers }, clientVersion) {
  const runs = answers.map((answer) => runOfResult({ event, ...answer }, clientVersion));
  const { stood, toModel, toUser } = foldEffects({ event, clientVersion }, runs);
  const find = (...kinds) => stood.find(({ kind }) => kinds.includes(kind));

  // With `-p` nobody can be asked, so a question is as good as a no. A halt waits for the call, and goes with it.
  const isAsked = find("asked") && (gated || clientVersion !== "2.1.17");
  const isDeclined = !find("denied") && (isAsked || (gated && !find("allowed")));
  const heard = (effects) => wordsOfEffects(effects.filter(({ kind }) => !(isDeclined && kind === "halted")));
  const halts = find("halted") && !isDeclined;

  let requests = events[event]?.requests ?? 1;
  if (event.endsWith("Stop")) requests += find("blocked", "context") && !halts ? 1 : 0;
  else if (halts || (find("blocked") && /Prompt|Batch/.test(event))) requests -= 1;

  const read = find("denied") || isDeclined ? null : basename(find("rewrote")?.input.file_path ?? id);
  return { requests, read, model: heard(toModel), user: heard(toUser) };
}

/** The rows that the client draws for the user. */
function shownIn({ type, subtype, content, attachment, message }) {
  if (type === "user" && /^Operation stopped by hook/.test(message.content)) return message.content;
  if (type === "system" && subtype === "informational") return content;
  if (attachment?.type === "hook_system_message") return attachment.content;
  if (attachment?.type === "hook_stopped_continuation") return attachment.message;
  const isError =
    attachment?.type === "hook_non_blocking_error" && !/JSON|Failed to run/.test(attachment.stderr);
  return isError ? attachment.stderr : "";
}

for (const version of CLIENTS) {
  for (const seed of SEEDS) {
    test(`answers on ${version}, seed ${seed}`, async ({ world }) => {
      test.slow();
      const played = Object.entries(events).filter(([, { only = version }]) => only === version);
      const making = { seed, fileOf: fileIn(world) };
      const [opening] = casesFor("SessionStart", { ...making, count: 1, hooks: 12, firstId: 0 });
      const cases = played.flatMap(([event, { count }], at) =>
        casesFor(event, { ...making, count, hooks: HOOKS, firstId: (at + 1) * 100 }),
      );
      const slots = { SessionStart: 12, ...Object.fromEntries(played.map(([event]) => [event, HOOKS])) };

      const stage = await openStage(world, version, slots, opening);
      const turns = [];
      for (const one of [opening, ...cases]) turns.push({ one, ...(await stage.play(one)) });
      const { toldModel, transcript } = await stage.close();
      const toldUser = wordsIn(transcript.map(shownIn).join());

      const disagreements = turns.flatMap(({ one, requests, read }) => {
        const own = (words) => sorted(words.filter((word) => word.startsWith(`<${one.id}.`)));
        const expected = predict(one, version);
        const seen = { requests, read, model: own(toldModel), user: own(toldUser) };
        const unseen = [
          ...(/^(PreToolUse|PermissionRequest)$/.test(one.event) ? [] : ["read"]),
          ...(clientHas(version, "hook-rows") && !one.event.startsWith("Subagent") ? [] : ["user"]),
        ];
        return Object.keys(seen)
          .filter((key) => !unseen.includes(key) && !isDeepStrictEqual(seen[key], expected[key]))
          .map((key) => `${one.event} ${key}: saw ${seen[key]}, expected ${expected[key]} ${describe(one)}`);
      });
      console.log(
        `${test.info().title}: ${turns.length} firings, ${turns.flatMap(({ one }) => one.answers).length} answers`,
      );
      expect(disagreements).toEqual([]);
    });
  }
}

const describe = ({ gated, slots, answers }) =>
  `(${gated ? "gated, " : ""}slots ${slots}) ${answers.map(({ exitCode, stdout, stderr }) => `exit ${exitCode}: ${stdout} ${stderr}`).join(" THEN ")}`.replace(
    /( and so on){2,}/g,
    "…",
  );
