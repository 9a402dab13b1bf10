import { isTaskTool } from "@/domain/events/payload";
import { taskInput } from "@/domain/kinds/client";
import { each, fields, kept } from "@/domain/kinds/metadata";
import { transcriptFields } from "@/domain/kinds/own/sessions";
import type { Memory } from "@/lib/claude/transcript/memory";

const openCall = fields({ name: kept });
const openTaskCall = fields({ name: kept, input: taskInput });

/** What metadata-only mode keeps of what a transcript's reader remembers. */
export const metadataOfMemory: (memory: Memory) => unknown = fields({
  lastAt: kept,
  repliedAt: kept,
  stopped: kept,
  lastBlock: kept,
  beganAt: kept,
  inheriting: kept,
  runs: each(fields({ of: kept, nth: kept, ms: kept, blocked: kept })),
  expected: each(fields({ mark: kept, key: kept, command: kept })),
  open: fields({ key: kept, event: kept, toolUseId: kept, part: kept, denied: kept }),
  cancelled: each(fields({ key: kept, event: kept, firing: kept })),
  noted: fields(transcriptFields),
  calls: (calls) =>
    Object.fromEntries(
      Object.entries(calls as Memory["calls"]).map(([id, call]) => [
        id,
        (isTaskTool(call.name) ? openTaskCall : openCall)(call),
      ]),
    ),
});
