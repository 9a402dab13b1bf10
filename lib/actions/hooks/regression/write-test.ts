import { getEvent } from "@/db/queries/events";
import { getSession } from "@/db/queries/sessions";
import { hookSetupOf } from "@/db/queries/settings";
import { WITHHELD } from "@/domain/cleanup/retention";
import { groupBy, unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { SHED, SHORTENED } from "@/domain/events/event";
import { payloadSchema } from "@/domain/events/payload";
import { type Firing, titleOf } from "@/domain/hooks/firing";
import type { HookDefinition } from "@/domain/hooks/hook";
import { hooksAt } from "@/domain/hooks/settings";
import { isImported } from "@/domain/sessions/session";
import { oneLine, relativeTo } from "@/domain/text/format";
import { hasTool } from "@/lib/claude/dispatch/events";
import { REDACTED } from "@/lib/ingest/redact/spans";
import type { Context } from "@/lib/runtime/context";
import { indent, literal, quote } from "./literal";
import { sceneOf } from "./scene";

/** A test for `hookscope/test` that sets a recorded firing off again, with the hooks as they are when it runs. */
export function writeTest({ db, env }: Pick<Context, "db" | "env">, firing: Firing): string {
  const { event, project, recorded } = firing;
  const trigger = getEvent(db, recorded?.eventId ?? 0);
  const session = getSession(db, recorded?.sessionId ?? "");
  if (!trigger || !session || SHED in trigger.data || trigger.data.prompt === WITHHELD)
    throw new Refusal("What set this event off was not recorded whole, so no test can repeat it.");
  const setup = hookSetupOf(db, session);
  const hooks = hooksAt(setup.versions, setup.session, trigger.at).filter(
    (hook) => hook.event === event && !hook.ours && hook.source !== "session",
  );
  if (hooks.length === 0) throw new Refusal(`No hook is known on this ${event}, so there is none to test.`);

  // A command from another machine is never put where it would run.
  const trusted = isImported(session.worktree) ? [] : hooks;
  const folders = { "world.home": env.HOME, "world.project": project };
  const moves = new Map(
    Object.entries(folders).flatMap(([code, path]) => (path && path !== "/" ? [[path, code] as const] : [])),
  );
  const { setUp, options, of } = sceneOf(event, payloadSchema.parse(trigger.data), moves);
  const body = [
    ...setUp,
    `const session = await world.run(${options.length > 0 ? `{ ${options.join(", ")} }` : ""});`,
    `const firing = session.firing(${[quote(event), of].filter(Boolean).join(", ")});`,
    ...assertionsOf(firing),
  ];
  const label = oneLine(firing.label.replaceAll(`${project}/`, ""), 60);
  const calls = ["assertEffect", "assertNoEffect", "bash", "tool"].filter((name) =>
    body.some((line) => line.includes(`${name}(`)),
  );
  const isPartial = SHORTENED in trigger.data || body.join().includes(REDACTED);

  return `// Run it in the project's folder, with \`node --test\`. For Vitest, import \`test\` from there.
import { test } from "node:test";
import { ${[...calls, "withWorld"].join(", ")} } from "hookscope/test";

const options = ${literal(worldOf(trusted, project, env.HOME))};
${isPartial ? "\n// Some of the text below was redacted or shortened when it was recorded." : ""}
test(${quote(titleOf(firing) + (label && `: ${label}`))}, { timeout: 120_000 }, async () => {
  await withWorld(options, async (world) => {
${indent(indent(body.join("\n")))}
  });
});`;
}

/** A hook's fault is never what should happen, so a test of one fails until it is mended. */
function assertionsOf({ event, stood }: Firing): string[] {
  const faults = ["failed", "dropped"];
  const kinds = unique(stood.map(({ kind }): string => kind)).filter((kind) => !faults.includes(kind));
  const refusal = hasTool(event) && !event.startsWith("Post") ? "denied" : "blocked";
  const isFaulty = stood.some(({ kind }) => faults.includes(kind));
  // A hook that went wrong may well have meant to refuse.
  const absent = kinds.includes(refusal) || isFaulty ? faults : [refusal, ...faults];
  return [
    isFaulty
      ? "// A hook went wrong here, so this fails until it is mended. Add what it should do."
      : "// As it was recorded. If that was the bug, say what should have happened.",
    ...kinds.map((kind) => `assertEffect(firing, ${quote(kind)});`),
    `assertNoEffect(firing, ${absent.map(quote).join(", ")});`,
  ];
}

/** The project and its plugins are read where they are. Hooks from anywhere else are spelled out. */
function worldOf(hooks: readonly HookDefinition[], project: string | null, home = "") {
  const isInProject = ({ file, source }: HookDefinition) =>
    source !== "flag" && source !== "user" && relativeTo(project, file) !== file;
  const on = hooks.filter(({ inEffect, off }) => inEffect || off?.cause !== "switched-off");
  const roots = unique(on.flatMap(({ plugin }) => plugin?.root ?? []));
  const others = on.filter((hook) => !hook.plugin && !hook.scope && hook.inEffect && !isInProject(hook));
  const events = [...groupBy(others, ({ event }) => event)].map(([event, its]) => [event, its.map(groupOf)]);
  return {
    project: ".",
    plugins:
      roots.length > 0
        ? roots.map((root) => (root === project ? "." : relativeTo(project, root)))
        : undefined,
    settings: others.length > 0 ? { hooks: Object.fromEntries(events) } : undefined,
    env: JSON.stringify(events).includes("$REAL_HOME") ? { REAL_HOME: home } : undefined,
  };
}

function groupOf({ matcher, type, command, args, url, prompt, condition, timeout, async }: HookDefinition) {
  // Its script is not in the throwaway home.
  const rehomed = command
    ?.replace(/\$HOME\b|\$\{HOME\}/g, "$REAL_HOME")
    .replace(/(?<=^|\s)~(?=\/)/g, '"$REAL_HOME"');
  const hook = {
    type,
    command: rehomed,
    args,
    url,
    prompt,
    if: condition,
    timeout,
    async: async || undefined,
  };
  return { matcher: matcher ?? undefined, hooks: [hook] };
}
