import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { listLoopsAndGoals } from "@/db/queries/loops";
import { oneLine, shortId } from "@/domain/text/format";

export const loopsCommand = listCommand("loops", "list loops, the newest first").action(
  async (options: ListOptions) => {
    const { db } = await caughtUp(options);
    sayList(listLoopsAndGoals(db, options.project), options, {
      empty: "No loops.",
      columns: {
        id: ({ id }) => shortId(id),
        status: ({ status, damage }) => (damage && status === "active" ? `damaged: ${damage}` : status),
        owner: ({ owner, declaredOwner }) => owner && shortId(owner) + (declaredOwner ? "" : " (inferred)"),
        iteration: ({ iteration, maxIterations }) =>
          iteration !== null && maxIterations ? `${iteration} of ${maxIterations}` : iteration,
        prompt: ({ prompt }) => oneLine(prompt, 40),
        path: ({ path }) => path,
      },
    });
  },
);
