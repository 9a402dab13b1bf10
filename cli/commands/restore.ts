import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say, warn } from "@/cli/output";
import { progressLine } from "@/cli/progress";
import { Refusal } from "@/domain/errors";
import { plural } from "@/domain/text/format";
import { restoreAll } from "@/lib/actions/cleanup/restore";

export const restoreCommand = new Command("restore")
  .description("bring something back from the trash")
  .argument("<id...>", "from `hookscope trash`, the id of an item or of a whole reap")
  .action(async (ids: string[]) => {
    const show = progressLine();
    const { restored, refusals } = await restoreAll(await caughtUp({}), ids, ({ done, total }) =>
      show(`Restoring: ${done} of ${plural(total, "item")}`, done === total),
    );
    for (const { path, loopId, remainder } of restored) {
      say(`Restored ${path}`);
      if (remainder) say(remainder);
      if (loopId) say("Its loop is active again, from the next Stop.");
    }
    const last = refusals.pop();
    for (const refusal of refusals) warn(refusal);
    if (last) throw new Refusal(last);
  });
