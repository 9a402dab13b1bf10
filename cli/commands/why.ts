import { Command, InvalidArgumentError, Option } from "commander";
import { caughtUp } from "@/cli/context";
import { currentProject, type ListOptions, pluginDirOption, projectFolder } from "@/cli/list";
import { titled } from "@/cli/names";
import { say, sayJson, warn } from "@/cli/output";
import { formatOrigin } from "@/domain/findings/path";
import { formatFiring } from "@/domain/hooks/firing-text";
import { isObject, parseJson } from "@/domain/text/json";
import { originOfEvent } from "@/lib/actions/findings/origin-of-event";
import { originsOfFirings } from "@/lib/actions/findings/origins-of-firings";
import { explainEvent } from "@/lib/actions/hooks/explain-event";
import { explainImagined } from "@/lib/actions/hooks/explain-imagined";
import { writeTest } from "@/lib/actions/hooks/regression/write-test";

interface Options extends ListOptions {
  event?: string;
  tool?: string;
  input?: Record<string, unknown>;
  pluginDir?: string[];
  test?: boolean;
}

function eventId(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError(
    "Expected the number of an event, from `hookscope events`. To imagine an event, give its name to --event.",
  );
}

function jsonObject(text: string): Record<string, unknown> {
  const { value, fault } = parseJson(text);
  if (isObject(value)) return value;
  const problem = fault ? `It has ${fault.reason} at column ${fault.column}. ` : "";
  throw new InvalidArgumentError(`${problem}Expected a JSON object, such as '{"command":"git push"}'.`);
}

export const whyCommand = new Command("why")
  .description("say which hooks ran for an event, or would, why the others did not, and what came of it")
  .argument("[id]", "a recorded prompt, tool call, Stop, block or hook's run", eventId)
  .option("--event <name>", "imagine this event, such as PreToolUse, and run nothing")
  .option("--tool <name>", "its tool, or what else its matchers see, such as startup")
  .option("--input <json>", "the tool's input", jsonObject)
  .addOption(pluginDirOption())
  .option(
    "--project <folder>",
    "where the imagined session begins (default: the project you are in)",
    projectFolder,
  )
  .option("--json", "print a row for each hook, as JSON Lines")
  .addOption(
    new Option("--test", "print a test that sets the recorded event off again").conflicts(["json", "event"]),
  )
  .action(async (id: number | undefined, options: Options, self: Command) => {
    const { context, firing } = await explain(id, options, self);
    const { db } = context;
    if (options.test) return say(writeTest(context, firing));
    if (!options.json) {
      say(formatFiring(firing, titled));
      for (const origin of originsOfFirings(db, id === undefined ? [] : [id], [firing]))
        say(`\n${titled(formatOrigin(origin, firing.project))}`);
      return;
    }
    const { event, recorded, hooks, caveats } = firing;
    for (const hook of hooks) {
      const origin = (hook.run && originOfEvent(db, hook.run.id)) ?? null;
      sayJson({ event, eventId: recorded?.eventId ?? null, ...hook, origin });
    }
    for (const caveat of caveats) warn(`Note: ${caveat}`);
  });

async function explain(id: number | undefined, options: Options, self: Command) {
  const { event, tool, input, pluginDir: pluginDirs } = options;
  if (id !== undefined) {
    if ([event, tool, input, pluginDirs].some((given) => given !== undefined))
      self.error(
        "error: --event, --tool, --input and --plugin-dir imagine an event, and do not go with an id",
      );
    const context = await caughtUp(options);
    return { context, firing: explainEvent(context, id) };
  }
  if (event === undefined) self.error("error: give the id of a recorded event, or --event to imagine one");
  const project = options.project ?? currentProject();
  const context = await caughtUp({ project });
  return { context, firing: explainImagined(context, { event, tool, input, project, pluginDirs }) };
}
