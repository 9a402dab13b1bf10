import { Command } from "commander";
import { titled } from "@/cli/names";
import { openAndUpgrade } from "@/cli/open";
import { say } from "@/cli/output";
import { listFindings } from "@/db/queries/findings";
import { activeLoops } from "@/db/queries/loops";
import { listSessions } from "@/db/queries/sessions";
import { isHijack } from "@/domain/findings/finding";
import { isImported } from "@/domain/sessions/session";
import { oneLine, plural, shortId } from "@/domain/text/format";
import { isInstalled } from "@/lib/actions/install/install";

export const statusCommand = new Command("status")
  .description("print one line for a status bar")
  .action(async () => {
    const context = openAndUpgrade(process.env);
    const { db } = context;
    // A status bar asks every few seconds, so this looks only at what is running and imports no history.
    await context.update("running");

    const open = listFindings(db, { status: "open" }).items.filter(({ project }) => !isImported(project));
    const hijack = open.find(isHijack);
    const live = listSessions(db, { statuses: ["live"] }).items;
    const waiting = live.filter(({ activity }) => activity === "waiting").length;
    const loops = activeLoops(db).length;
    const projects = [process.cwd(), ...live.flatMap(({ project }) => project ?? [])];

    const parts = [
      hijack && titled(`hijack: ${shortId(hijack.victim)} by ${shortId(hijack.owner)}`),
      open.length > 0 ? plural(open.length, "open finding") : "no findings",
      `${live.length} live`,
      waiting > 0 && `${waiting} waiting`,
      loops > 0 && plural(loops, "loop"),
      !isInstalled(context, projects) && "not recording",
    ];
    say(oneLine(parts.filter(Boolean).join(" · ")));
  });
