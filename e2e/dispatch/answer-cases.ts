import fc from "fast-check";
import { CONTEXT_LIMIT } from "@/domain/hooks/effect";
import { oneOf, sample } from "./seeds";

const sometimes = (arbitrary, odds, weight = 1) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight });

const length = oneOf(0, 0, 0, 0, 0, 0, 0, CONTEXT_LIMIT, CONTEXT_LIMIT + 1);

const recipe = fc.record({
  exitCode: oneOf(0, 0, 0, 0, 0, 0, 1, 2, 2),
  hasStderr: oneOf(true, true, false),
  form: oneOf(
    ...Array(12).fill("json"),
    "silence",
    "plain",
    "plain",
    "noise",
    "trailer",
    "malformed",
    "twice",
  ),
  flaw: sometimes(oneOf("unnamed", "other-event", "decision", "null", "stray"), 6),
  decision: sometimes(oneOf("block", "block", "approve"), 3),
  halts: sometimes(fc.constant(true), 7),
  message: sometimes(length, 2),
  context: sometimes(length, 1),
  permission: oneOf(undefined, undefined, "allow", "allow", "deny", "ask"),
  rewrites: fc.boolean(),
  length,
});

/** Each text has a word of its own at either end, by which it is known wherever it turns up, and known to be whole. */
function textOf(name, chars = 0) {
  const [head, tail] = [`<${name}>`, `<${name}.end>`];
  return head.padEnd(chars - tail.length, " and so on") + tail;
}

export const wordsIn = (text) => text.match(/<c\d+\.[\w.]+>/g) ?? [];

function jsonOf(event, name, made, newInput) {
  const { flaw, decision, halts, message, context, permission, rewrites } = made;
  const updatedInput = rewrites ? newInput() : undefined;
  const specific = {
    ...(context !== undefined && { additionalContext: textOf(`${name}.context`, context) }),
    ...(event === "PreToolUse" && {
      permissionDecision: decision ? undefined : permission,
      permissionDecisionReason: !decision && permission === "deny" ? textOf(`${name}.denial`) : undefined,
      updatedInput,
    }),
    ...(event === "PermissionRequest" &&
      permission && {
        decision:
          permission === "allow"
            ? { behavior: "allow", updatedInput }
            : { behavior: "deny", message: textOf(`${name}.denial`) },
      }),
  };
  const hookEventName = { unnamed: undefined, "other-event": "Setup", none: event }[
    flaw === "unnamed" || flaw === "other-event" ? flaw : "none"
  ];
  return JSON.stringify({
    ...(decision && { decision, reason: decision === "block" ? textOf(`${name}.reason`) : undefined }),
    ...(halts && { continue: false, stopReason: textOf(`${name}.halt`) }),
    ...(message !== undefined && { systemMessage: textOf(`${name}.message`, message) }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } }),
    ...(flaw === "decision" && { decision: "deny" }),
    ...(flaw === "null" && { reason: null }),
    ...(flaw === "stray" && { additionalContext: textOf(`${name}.stray`) }),
  });
}

function answerOf(event, name, made, newInput) {
  if (!made) return { exitCode: 0, stdout: "", stderr: "" };
  // Broken JSON can reach the model as text, where a cut would fall among its words.
  const short = { ...made, message: made.message && 0, context: made.context && 0 };
  const json = jsonOf(event, name, made.form === "json" ? made : short, newInput);
  const stdout = {
    json,
    silence: "",
    plain: `${textOf(`${name}.output`, made.length)}\n`,
    noise: `Shell ready\n${json}`,
    trailer: `${json}\nDone`,
    malformed: json.replace(/\}$/, ",}"),
    twice: `${json}\n${json}`,
  }[made.form];
  return { exitCode: made.exitCode, stdout, stderr: made.hasStderr ? textOf(`${name}.error`) : "" };
}

/** `count` cases for an event, each of `hooks` answers, which end in another order than they are defined in. */
export function casesFor(event, { count, hooks, seed, firstId, fileOf }) {
  const shape = fc.record({
    recipes: fc.array(sometimes(recipe, 1, 3), { minLength: hooks, maxLength: hooks }),
    slots: fc.shuffledSubarray([...Array(hooks).keys()], { minLength: hooks }),
    gated: event === "PreToolUse" ? fc.boolean() : fc.constant(event === "PermissionRequest"),
  });
  return sample(shape, count, seed * 1000 + firstId).map(({ recipes, slots, gated }, at) => {
    const id = `c${firstId + at}`;
    const answers = recipes.map((made, place) =>
      answerOf(event, `${id}.${place}`, made, () => ({ file_path: fileOf(`${id}.${place}`, gated) })),
    );
    return { id, event, gated, answers, slots };
  });
}
