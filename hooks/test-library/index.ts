import { AssertionError } from "node:assert";
import { holdStep } from "./holds";
import type { EffectKind, Firing, Hold, Pretence, Step, ToolCall, World, WorldOptions } from "./types";
import { openWorld } from "./world";

export type * from "./types";

/** Makes a world, which is yours to close. The hooks in it really run: it is no sandbox for code you do not trust. */
export function createWorld(options: WorldOptions = {}): Promise<World> {
  return openWorld(options);
}

/** Lends a world to `use`, and closes it however that ends. */
export async function withWorld<Result>(
  options: WorldOptions,
  use: (world: World) => Result | Promise<Result>,
): Promise<Result> {
  const world = await createWorld(options);
  try {
    return await use(world);
  } finally {
    await world.close();
  }
}

/** A call of any tool. One named `mcp__server__tool` gets a stand-in server, unless the session is to `execute`. */
export function tool(name: string, input: Record<string, unknown> = {}): ToolCall {
  return { name, input };
}

/** A call of the Bash tool. The hooks see it, but it runs only in a session that is to `execute`. */
export function bash(command: string, pretence: Pretence = {}): ToolCall {
  return { ...tool("Bash", { command }), ...pretence };
}

/** A reply that is kept back, and its session open, until `release()`. */
export function hold(reply: Step = "Done."): Hold {
  return holdStep(reply);
}

/** Fails, with what `hookscope why` would say, unless an effect of this kind stood, and has this text in it. */
export function assertEffect(firing: Firing, kind: EffectKind, text: string | RegExp = ""): void {
  const said = firing.effects.flatMap((effect) =>
    effect.kind === kind ? (effect.text ?? JSON.stringify(effect.input) ?? "") : [],
  );
  if (said.some((one) => (typeof text === "string" ? one.includes(text) : one.search(text) >= 0))) return;
  const wanted = text && ` with ${typeof text === "string" ? JSON.stringify(text) : text}`;
  throw failure(`Expected the effect "${kind}"${wanted}.`, firing, assertEffect);
}

/** Fails if an effect of one of these kinds stood, or of any if none is named. So it does with no hook to test. */
export function assertNoEffect(firing: Firing, ...kinds: EffectKind[]): void {
  const found = firing.effects.find(({ kind }) => kinds.length === 0 || kinds.includes(kind));
  if (found) throw failure(`Did not expect the effect "${found.kind}".`, firing, assertNoEffect);
  if (firing.hooks.length === 0 && firing.caveats.length === 0)
    throw failure(`Expected a hook on ${firing.event} to test.`, firing, assertNoEffect);
}

const failure = (expected: string, { why }: Firing, stackStartFn: (...args: never[]) => void) =>
  new AssertionError({ message: `${expected}\n\n${why}\n`, stackStartFn });
