import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Refusal } from "@/domain/errors";
import { versionIn } from "@/lib/claude/ask-version";
import { findProgram } from "@/lib/claude/doctor/program";
import { claudePaths } from "@/lib/claude/paths";
import { modFolder } from "@/lib/claude/settings/own-mod";
import { prefixIn } from "@/lib/claude/settings/shell-prefix";
import type { Env } from "@/lib/platform/env";
import { entriesOf } from "@/lib/platform/files";
import { openContext } from "@/lib/runtime/open";
import { createSandbox, type Sandbox } from "./sandbox";
import { type ModelRequest, replyTo } from "./script";
import { type Client, type SessionOptions, startSession } from "./session";
import { beforeDying, endProcesses, processesIn } from "./teardown";
import { createWorld, type World } from "./world";

export type RecordedWorld = Awaited<ReturnType<typeof openRecordedWorld>>;

/**
 * A world for the user's own client, in which every hook's run is recorded. Of `env`, the user's, only the way to
 * their programs goes in. `dist` is the folder of hookscope's bundles. If this process dies, the world goes too.
 */
export async function openRecordedWorld(env: Env, dist: string) {
  const program = findClient(env);
  const sandbox = createSandbox(tempFolder(env));
  const destroy = () => {
    endProcesses(sandbox);
    sandbox.remove();
  };
  const callOff = beforeDying(destroy);
  const world = createWorld({
    ...sandbox,
    remove() {
      destroy();
      callOff();
    },
  });

  try {
    Object.assign(world.env, { HOOKSCOPE_CLAUDE: program }, withoutLogin(world, env));
    const client = await askVersion(world, program);
    await installRecorder(world, dist);
    const context = openContext(world.env);
    world.defer(() => context.db.$client.close());
    return {
      ...world,
      client,
      claude: (options: SessionOptions = {}) => startSession(world, client, withDefaults(world, options)),
      /** The world's own database, with all that has happened so far. */
      async caughtUp() {
        // A run is left for later while its output is still being passed on, which ends within a second.
        const isRunLeft = () => entriesOf(context.home.tap).some(({ name }) => name.endsWith(".end"));
        for (let tries = 0; tries < 20 && isRunLeft(); tries++) {
          await context.update("spool");
          if (isRunLeft()) await setTimeout(100);
        }
        await context.update("everything", { folders: [world.project] });
        return context;
      },
      /** What runs in it now, hookscope's own drains included. */
      processes: () => processesIn(world),
    };
  } catch (error) {
    await world.close();
    throw error;
  }
}

/** A model that judges, for a prompt hook, finds all well. None is asked for permissions, as some clients would. */
function withDefaults(
  world: World,
  { script = [], args = [], settings, ...options }: SessionOptions,
): SessionOptions {
  const answer = (request: ModelRequest) => replyTo(request, script);
  return {
    ...options,
    settings: settings && {
      ...settings,
      apiKeyHelper: "",
      env: { ...fixedVariables(world), ...settings?.env },
    },
    script: Object.assign(answer, { verdicts: script.verdicts ?? [] }),
    args: args.includes("--permission-mode") ? args : ["--permission-mode", "default", ...args],
  };
}

/** A copy of a project's settings may name a real provider, a proxy, a collector, or the user's own data folder. */
function fixedVariables({ env }: World): Env {
  const switches = ["USE_BEDROCK", "USE_VERTEX", "USE_FOUNDRY", "ENABLE_TELEMETRY"];
  return {
    ...Object.fromEntries(switches.map((name) => [`CLAUDE_CODE_${name}`, ""])),
    NO_PROXY: "127.0.0.1",
    no_proxy: "127.0.0.1",
    CLAUDE_CODE_SHELL_PREFIX: prefixIn(join(claudePaths(env).config, "settings.json")),
    HOME: env.HOME,
    CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR,
    CLAUDE_CODE_TMPDIR: env.CLAUDE_CODE_TMPDIR,
    HOOKSCOPE_HOME: env.HOOKSCOPE_HOME,
    HOOKSCOPE_SESSIONS_DIR: env.HOOKSCOPE_SESSIONS_DIR,
  };
}

function findClient(env: Env): string {
  const program = findProgram(env.HOOKSCOPE_CLAUDE || "claude", env);
  if (program) return program;
  const lack = env.HOOKSCOPE_CLAUDE
    ? `HOOKSCOPE_CLAUDE is ${env.HOOKSCOPE_CLAUDE}, which is no program.`
    : "There is no `claude` on PATH.";
  throw new Refusal(
    `${lack} Tests run on the real Claude Code, and need no account. Get it with \`npm install -g @anthropic-ai/claude-code\`, or set HOOKSCOPE_CLAUDE to its path.`,
  );
}

/** Never inside the user's home: the client reads CLAUDE.md and skills from the folders above a project. */
function tempFolder({ TMPDIR, HOME = homedir() }: Env): string {
  return TMPDIR && !`${resolve(TMPDIR)}/`.startsWith(`${resolve(HOME)}/`) ? TMPDIR : "/tmp";
}

/** A Mac keeps the login in its keychain, which the client reads with `security`, under a name for each config dir. */
function withoutLogin({ root, claudeDir, write }: Sandbox, { PATH = "/usr/bin:/bin" }: Env) {
  const NOT_FOUND = 44;
  const standIn = write(join(root, "bin", "security"), `#!/bin/sh\nexit ${NOT_FOUND}\n`, { mode: 0o755 });
  // A version manager's shim for Node would look for it in the throwaway home.
  const folders = [dirname(standIn), dirname(process.execPath), PATH];
  return { PATH: folders.join(delimiter), CLAUDE_CONFIG_DIR: claudeDir };
}

async function askVersion(world: World, program: string): Promise<Client> {
  const { stdout, stderr } = await world.start(program, ["--version"]).done;
  const version = versionIn(stdout);
  if (version) return { program, version };
  throw new Refusal(
    `${program} does not answer as Claude Code in a throwaway home. Set HOOKSCOPE_CLAUDE to the program itself, and not to a wrapper.\n${stderr}`.trim(),
  );
}

/** With nothing that would come between a hook and its session: no notices, and no mod. */
async function installRecorder(world: World, dist: string): Promise<void> {
  const args = [join(dist, "hookscope.cjs"), "install", "--tap", "--force", "--no-notices"];
  const { code, stderr } = await world.start(process.execPath, args).done;
  if (code !== 0)
    throw new Refusal(`The recorder could not be installed in the throwaway home. ${stderr.trim()}`);
  rmSync(modFolder(claudePaths(world.env)), { recursive: true, force: true });
}
