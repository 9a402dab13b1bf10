import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { say } from "@/cli/output";
import { isWithin } from "@/lib/actions/leftovers";
import { emptyTrash } from "@/lib/actions/reap";
import type { TrashItem } from "@/lib/events/leftover";
import { listTrash } from "@/lib/home/trash";
import { formatAgo } from "@/lib/text/format";
import { amountOf, trashColumns } from "./reap";

const columns = { ...trashColumns, trashed: ({ trashedAt }: TrashItem) => formatAgo(trashedAt, new Date()) };

export const trashCommand = listCommand("trash", "list what was reaped or cancelled, and can be restored")
  .option("--empty", "delete it all for good")
  .action(async (options: ListOptions & { empty?: boolean }) => {
    const { project, json } = options;
    const context = await caughtUp(options);
    const items = (await listTrash(context.home)).filter(
      (item) => project === undefined || isWithin(project, item.project ?? ""),
    );
    if (options.empty) await emptyTrash(context, items);
    sayList(items, options, { columns, empty: "The trash is empty." });
    if (options.empty && !json && items.length > 0)
      say(`\nDeleted ${amountOf(items)}, which frees that space.`);
  });
