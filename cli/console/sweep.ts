import { warn } from "@/cli/output";
import { messageOf } from "@/domain/errors";
import { expireTrash } from "@/lib/actions/cleanup/empty-trash";
import type { Context } from "@/lib/runtime/context";
import { timings } from "@/lib/runtime/timings";

/** Deletes what has had its time in the trash or the database, now and every hour. Returns the way to stop. */
export function keepSweeping(context: Context & { prune(): Promise<void> }): () => void {
  const complain = (error: unknown) => warn(`hookscope: ${messageOf(error)}`);
  const sweep = () => expireTrash(context).catch(complain).then(context.prune).catch(complain);
  const timer = setInterval(sweep, timings.housekeeping).unref();
  void sweep();
  return () => clearInterval(timer);
}
