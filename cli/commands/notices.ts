import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { inert, sayJson } from "@/cli/output";
import { openLock } from "@/db/lock";
import { awaitBlock } from "@/lib/actions/findings/await-block";
import { fetchNotices } from "@/lib/actions/findings/fetch-notices";
import { homePaths } from "@/lib/home/paths";
import { openContext } from "@/lib/runtime/open";
import { timings } from "@/lib/runtime/timings";

/** What hooks/notice.ts runs. A session waits for it. */
export const noticesCommand = new Command("notices").argument("<session>").action(async (id: string) => {
  // It gives way to a rebuild.
  await openLock(homePaths(process.env).lock, timings.noticeWaits).hold(() => {});
  const context = openContext(process.env);
  await sleep(Math.max(0, timings.transcriptLags - performance.now()));
  await awaitBlock(context, id);
  const notices = await fetchNotices(context, id);
  sayJson(notices.map((notice) => ({ ...notice, text: inert(notice.text) })));
});
