import { caughtUp } from "@/cli/context";
import { leftoverColumns, sayDeleted, sweepTrash, throwFailures, trashColumns } from "@/cli/leftovers";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { emptyTrash } from "@/lib/actions/cleanup/empty-trash";
import { listTrashWithExpiry } from "@/lib/actions/cleanup/list-trash";
import { isWithin } from "@/lib/platform/async-files";

const empty = "The trash is empty.";

export const trashCommand = listCommand("trash", "list what was reaped or cancelled, and can be restored")
  .option("--empty", "delete it all for good")
  .action(async (options: ListOptions & { empty?: boolean }) => {
    const { project, json } = options;
    const context = await caughtUp(options);
    const list = async () =>
      (await listTrashWithExpiry(context.home)).filter(
        (item) => project === undefined || isWithin(project, item.project ?? ""),
      );
    if (!options.empty) {
      await sweepTrash(context);
      return sayList(await list(), options, { columns: trashColumns, empty });
    }

    const { deleted, skipped } = await emptyTrash(context, await list());
    if (deleted.length > 0 || skipped.length === 0)
      sayList(deleted, options, { columns: leftoverColumns, empty });
    if (!json) sayDeleted(deleted);
    throwFailures(skipped, "delete");
  });
