import { warn } from "@/cli/output";
import type { Context } from "@/lib/actions/context";
import { expireTrash } from "@/lib/actions/empty-trash";
import { messageOf } from "@/lib/text/refusal";

const HOUR_MS = 3_600_000;

/** Deletes what has had its time in the trash, now and every hour. Returns the way to stop. */
export function keepSweeping(context: Context): () => void {
  const sweep = () => expireTrash(context).catch((error: unknown) => warn(`hookscope: ${messageOf(error)}`));
  const timer = setInterval(sweep, HOUR_MS).unref();
  void sweep();
  return () => clearInterval(timer);
}
