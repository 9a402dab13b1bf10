import { placeOfHook } from "@/domain/hooks/hook";
import { lintHook } from "@/lib/claude/settings/inventory";
import { describeDuplicate, duplicatesAmong } from "@/lib/findings/analysis/hooks/duplicates";
import { describeInvalid, invalidAmong } from "@/lib/findings/analysis/hooks/invalid-settings";
import type { Check } from "./check";

/** Everyone's hooks, none of which is run. */
export const hookChecks: Check[] = [
  {
    name: "settings",
    claim: "The client can load every settings file and plugin",
    examine: ({ files }) =>
      invalidAmong(files).map((file) => ({ code: "settings-invalid", ...describeInvalid(file) })),
    unchecked: ({ unjudged, files }) => [
      ...unjudged.map(({ file, reason }) => `the values in ${file} (${reason})`),
      ...files
        .filter(({ source, hooks }) => source === "managed" && hooks.length > 0)
        .map(
          ({ file }) =>
            `the values in ${file} (\`claude doctor\` cannot be given a copy of managed settings)`,
        ),
    ],
  },
  {
    name: "hooks",
    claim: "Each hook can fire, and its script, input and timeout look sound",
    examine: ({ hooks, project, env, clientVersion }) =>
      hooks.flatMap((hook) =>
        lintHook(hook, { project, home: env.HOME, clientVersion }).map((problem) => ({
          ...problem,
          summary: `${hook.name} on ${hook.event} (${placeOfHook(hook)}): ${problem.summary}`,
        })),
      ),
  },
  {
    name: "duplicates",
    claim: "No hook is in both the settings and a plugin",
    examine: ({ hooks, project, env }) =>
      duplicatesAmong(hooks, { project, home: env.HOME }).map((duplicate) => ({
        code: "hook-duplicate",
        ...describeDuplicate(duplicate),
      })),
  },
];
