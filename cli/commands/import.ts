import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { titled } from "@/cli/names";
import { say } from "@/cli/output";
import { formatList, plural, shortId } from "@/domain/text/format";

export const importCommand = new Command("import")
  .description("show the sessions and findings that `export` wrote on another machine")
  .argument("<file>")
  .action(async (file: string) => {
    const { ingest } = await caughtUp();
    const { sessionIds, alreadyHere, forgotten, unchanged, events, findings } =
      await ingest.importIncident(file);
    const counts = [
      plural(sessionIds.length, "session"),
      plural(events, "event"),
      plural(findings, "finding"),
    ];
    say(
      sessionIds.length > 0
        ? `Imported ${formatList(counts)}. Run \`hookscope\` to see them.`
        : "Nothing was imported: the file adds nothing new.",
    );
    const tell = (ids: string[], why: string) => {
      for (const id of ids) say(`Session ${titled(shortId(id))} ${why}.`);
    };
    tell(unchanged, "has been imported before");
    tell(alreadyHere, "was recorded on this machine, and is left as it is");
    tell(forgotten, "was forgotten here, and stays out");
  });
