import { unique } from "@/domain/collections";
import { placeOfHook } from "@/domain/hooks/hook";
import { plural } from "@/domain/text/format";
import { lintHook } from "@/lib/claude/settings/inventory";
import { describeDuplicate, duplicatesAmong } from "@/lib/findings/analysis/hooks/duplicates";
import { describeInvalid, invalidAmong } from "@/lib/findings/analysis/hooks/invalid-settings";
import type { Check, Setup } from "./check";

/** Everyone's hooks, none of which is run. */
export const hookChecks: Check[] = [
  {
    name: "settings",
    claim: "The client can load every settings file and plugin",
    examine: ({ files }) =>
      invalidAmong(files).map((file) => ({ code: "settings-invalid", ...describeInvalid(file) })),
    unchecked: (setup) => [...uncheckedValues(setup)],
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

/** Where only the syntax and the shape were checked, since the client did not judge the rest. */
function* uncheckedValues({ unjudged, files }: Setup): Generator<string> {
  for (const { file, reason } of unjudged) yield `the values in ${file} (${reason})`;
  const hooked = files.filter(({ hooks }) => hooks.some(({ ours }) => !ours));
  for (const { file } of hooked.filter(({ source }) => source === "managed")) {
    yield `the values in ${file} (\`claude doctor\` takes no copy of managed settings)`;
  }
  const plugins = unique(hooked.flatMap(({ plugin }) => plugin?.root ?? []));
  if (plugins.length > 0) {
    yield `the values in the hooks of ${plural(plugins.length, "plugin")} (\`claude plugin validate DIR\` checks those)`;
  }
}
