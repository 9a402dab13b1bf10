import { warn } from "@/cli/output";
import { messageOf } from "@/domain/errors";
import { Actor, type ActorOptions } from "./actor";
import { Clock } from "./clock";
import { createProject, type Project, type ProjectOptions } from "./project";
import type { World } from "./world";

export interface Stage {
  world: World;
  clock: Clock;
  project(name: string, options?: ProjectOptions): Project;
  session(project: Project, options?: ActorOptions): Actor;
  /** Goes on while the console runs: from one `yield` to the next at each step. */
  live(script: Iterator<unknown>): void;
}

export interface Scenario {
  /** How long before now it begins. */
  ago: number;
  play(stage: Stage): void;
}

const STEP_MS = 1500;

/** Plays the scenarios' past. Returns the way to start their present, in which the scripts take turns. */
export function playScenarios(world: World, scenarios: readonly Scenario[]): () => void {
  const scripts: { script: Iterator<unknown>; clock: Clock }[] = [];
  for (const { ago, play } of scenarios) {
    const clock = new Clock(ago);
    play({
      world,
      clock,
      project: (name, options) => createProject(world, name, options),
      session: (project, options) => new Actor({ world, clock, project }, options),
      live: (script) => scripts.push({ script, clock }),
    });
  }

  function step(): void {
    const next = scripts.shift();
    if (!next) return;
    next.clock.catchUp();
    try {
      if (!next.script.next().done) scripts.push(next);
    } catch (error) {
      warn(`hookscope: a session of the demo has stopped: ${messageOf(error)}`);
    }
  }
  return () => void setInterval(step, STEP_MS).unref();
}
