import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say, warn } from "@/cli/output";
import { codeOf, Refusal } from "@/domain/errors";
import { describeScope } from "@/domain/events/incident";
import { plural } from "@/domain/text/format";
import { exportIncident } from "@/lib/actions/sharing/export";

export const exportCommand = new Command("export")
  .description("write sessions and their findings as one redacted file, for `import` on another machine")
  .argument("<session...>", "ids from `hookscope sessions`")
  .option(
    "-o, --output <file>",
    "where to write it (default: standard output, or at a terminal a new file here)",
  )
  .option("--only", "leave out the other sessions that their findings need")
  .action(async (ids: string[], { output, only }: { output?: string; only?: boolean }) => {
    const { fileName, sessionIds, lines, ...scope } = exportIncident((await caughtUp()).db, ids, { only });
    const file = output ?? (process.stdout.isTTY ? fileName : undefined);

    if (file === undefined) await pipeline(lines, process.stdout, { end: false });
    else {
      await pipeline(lines, createWriteStream(file, { flags: "wx", mode: 0o600 })).catch((error) => {
        throw codeOf(error) === "EEXIST"
          ? new Refusal(`${file} exists. Name a new file with --output.`)
          : error;
      });
      say(
        `Wrote ${plural(sessionIds.length, "session")} to ${file}. It holds their prompts and tool output.`,
      );
    }
    const others = describeScope(scope);
    if (others) warn(others);
  });
