import { basename, dirname, join } from "node:path";
import { shortPluginName } from "@/domain/hooks/name";
import { entriesOf, textOf } from "@/lib/platform/files";
import type { Bench } from "./bench";

/** Those of the client's slash commands that are the subject's, skills included. Any that runs a script is first. */
export function commandsOf({ subject, copy, inventory }: Bench, listed: readonly string[]): string[] {
  const home = subject.kind === "plugin" ? copy.root : join(copy.root, ".claude");
  const files = ["commands", "skills"].flatMap((folder) => [...markdownIn(join(home, folder))]);
  const textsOf = new Map(files.map((file) => [nameOf(file), textOf(file) ?? ""]));
  const textOfCommand = (command: string) => textsOf.get(command.split(":").at(-1) ?? "");
  const prefixes = inventory().files.flatMap(({ plugin }) =>
    plugin ? `${shortPluginName(plugin.name)}:` : [],
  );
  const isOwn = (command: string) =>
    subject.kind === "plugin"
      ? prefixes.some((prefix) => command.startsWith(prefix))
      : textOfCommand(command) !== undefined;
  const runsScript = (command: string) => Number(/^```!|!`/m.test(textOfCommand(command) ?? ""));
  return listed.filter(isOwn).sort((a, b) => runsScript(b) - runsScript(a));
}

const nameOf = (file: string) =>
  basename(file) === "SKILL.md" ? basename(dirname(file)) : basename(file, ".md");

function* markdownIn(folder: string, depth = 4): Generator<string> {
  const paths = entriesOf(folder).map(({ name }) => join(folder, name));
  const skill = paths.find((path) => basename(path) === "SKILL.md");
  for (const path of skill ? [skill] : paths) {
    if (path.endsWith(".md")) yield path;
    else if (depth > 0) yield* markdownIn(path, depth - 1);
  }
}
