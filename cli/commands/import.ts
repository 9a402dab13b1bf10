import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say } from "@/cli/output";
import { formatList, plural, shortId } from "@/domain/text/format";

export const importCommand = new Command("import")
  .description("show the sessions and findings that `export` wrote on another machine")
  .argument("<file>")
  .action(async (file: string) => {
    const { ingest } = await caughtUp();
    const { sessionIds, alreadyHere, events, findings } = await ingest.importIncident(file);
    const counts = [
      plural(sessionIds.length, "session"),
      plural(events, "event"),
      plural(findings, "finding"),
    ];
    if (sessionIds.length > 0) say(`Imported ${formatList(counts)}. Run \`hookscope\` to see them.`);
    for (const id of alreadyHere)
      say(`Session ${shortId(id)} was recorded on this machine, and is left as it is.`);
  });
