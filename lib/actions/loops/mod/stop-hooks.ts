import { existsSync } from "node:fs";
import type { History } from "@/domain/findings/history";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import type { PluginHook } from "@/domain/loops/guard";
import { launchOf } from "@/domain/sessions/launch";
import type { Session } from "@/domain/sessions/session";
import { ownLoopPath } from "@/lib/claude/loops/own-loop";
import { pluginHookOf } from "@/lib/claude/loops/plugin-hook";
import { switchOf } from "@/lib/claude/settings/installed";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { isTap } from "@/lib/claude/settings/shell-prefix";
import type { Context } from "@/lib/runtime/context";

export interface StopHooks {
  /** The plugins' hooks that the loop guard does not cover, each with its whole command line. */
  unguarded: { hook: PluginHook; commandLine: string }[];
  /** The loop guard is at work in this session. */
  hasGuard: boolean;
  /** The session has one hook that can hold a Stop, and no more. False in any doubt. */
  isOnlyOne: boolean;
}

export function stopHooksOf({ claude, env }: Context, history: History, session: Session): StopHooks {
  const project = env.CLAUDE_PROJECT_DIR || session.project || undefined;
  const launch = launchOf(session);
  // The log may not have the latest settings yet, and the client may still run a hook that is gone from them.
  const known = [
    ...inventoryHooks(claude, project, { pluginDirs: launch?.pluginDirs }).hooks,
    ...history.hooksOf(session),
    ...history.hooksOf(session, session.startedAt),
  ].filter(({ event, ours, async }) => event === "Stop" && !ours && !async);
  const hooks = [...new Map(known.map((hook) => [keyOf(hook), hook])).values()];

  const hasGuard = isTap(env.CLAUDE_CODE_SHELL_PREFIX) && existsSync(switchOf(claude, "guard"));
  const unguarded = hooks.flatMap((definition) => {
    const { plugin, command, args } = definition;
    if (!plugin || command === undefined || (hasGuard && !args)) return [];
    return { hook: pluginHookOf(claude, plugin.root, command), commandLine: commandOfHook(definition) };
  });

  // A program that drives the client through the SDK can add hooks that are in no file.
  const isPlainClient = launch && ["cli", "sdk-cli"].includes(env.CLAUDE_CODE_ENTRYPOINT ?? "");
  const hasOwnLoop = existsSync(ownLoopPath(project ?? "", session.id));
  return { unguarded, hasGuard, isOnlyOne: Boolean(isPlainClient) && !hasOwnLoop && hooks.length === 1 };
}

const keyOf = (hook: HookDefinition) => `${hook.file}\n${commandOfHook(hook)}`;
