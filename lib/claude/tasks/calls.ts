import * as z from "zod";
import { unique } from "@/domain/collections";
import { loose, type Payload } from "@/domain/events/payload";
import { type Task, taskSchema, taskStatuses } from "@/domain/sessions/task";

/** What a tool call did to one task's file. A null task is one that it deleted. */
export interface Effect {
  id: string;
  task: Task | null;
  intent: "create" | "update";
}

const { shape } = taskSchema;

const createInput = z.object({
  subject: shape.subject,
  description: shape.description,
  activeForm: shape.activeForm,
  metadata: shape.metadata,
});
const created = z.object({ task: z.object({ id: z.string() }) });

const updateInput = createInput.partial().extend({
  taskId: z.string(),
  owner: shape.owner,
  status: z.enum([...taskStatuses, "deleted"]).optional(),
  addBlocks: shape.blocks.default([]),
  addBlockedBy: shape.blockedBy.default([]),
});
const updated = z.object({ success: loose(z.boolean()) });

/** Works out from a finished call what the client wrote. `taskOf` gives a task as it was before the call. */
export function effectsOf(call: Payload, taskOf: (id: string) => Task | undefined): Effect[] {
  if (call.tool_name === "TaskCreate") {
    const input = createInput.safeParse(call.tool_input).data;
    const id = created.safeParse(call.tool_response).data?.task.id;
    if (!input || id === undefined) return [];
    return [{ id, task: { id, ...input, status: "pending", blocks: [], blockedBy: [] }, intent: "create" }];
  }
  const input = updateInput.safeParse(call.tool_input).data;
  const succeeded = updated.safeParse(call.tool_response).data?.success;
  return input && succeeded ? effectsOfUpdate(input, taskOf) : [];
}

function effectsOfUpdate(
  { taskId, status, metadata, addBlocks, addBlockedBy, ...fields }: z.infer<typeof updateInput>,
  taskOf: (id: string) => Task | undefined,
): Effect[] {
  if (status === "deleted") return [{ id: taskId, task: null, intent: "update" }];

  function change(id: string, changes: (task: Task) => Partial<Task>): Effect[] {
    const task = taskOf(id);
    return task ? [{ id, task: { ...task, ...changes(task) }, intent: "update" }] : [];
  }
  const adding = (ids: string[], more: string[]) => unique([...ids, ...more.filter(taskOf)]);

  return [
    ...change(taskId, (task) => ({
      ...fields,
      status: status ?? task.status,
      blocks: adding(task.blocks, addBlocks),
      blockedBy: adding(task.blockedBy, addBlockedBy),
      ...(metadata && { metadata: patched(task.metadata, metadata) }),
    })),
    ...addBlocks.flatMap((id) => change(id, (task) => ({ blockedBy: adding(task.blockedBy, [taskId]) }))),
    ...addBlockedBy.flatMap((id) => change(id, (task) => ({ blocks: adding(task.blocks, [taskId]) }))),
  ];
}

/** A null in the patch deletes its key. */
const patched = (metadata: Task["metadata"], patch: Record<string, unknown>) =>
  Object.fromEntries(Object.entries({ ...metadata, ...patch }).filter(([key]) => patch[key] !== null));
