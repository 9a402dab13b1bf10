import { refresh } from "next/cache";
import type * as z from "zod";
import type { Outcome, Question, Refused } from "@/components/actions/outcome";
import { named } from "@/db/queries/names";
import { messageOf } from "@/domain/errors";
import { consoleHost } from "@/lib/runtime/console-host";
import type { Context } from "@/lib/runtime/context";

/** Runs an action on input from the browser, and sends the page as it then is along with the answer. */
export async function outcomeOf<Input, Answer extends Outcome | Question = Outcome>(
  schema: z.ZodType<Input>,
  input: unknown,
  act: (context: Context, input: Input) => Answer | Promise<Answer>,
): Promise<Answer | Refused> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) return { done: false, message: "The request is malformed. Reload this page." };
  try {
    return withTitles(await act(consoleHost(), parsed.data));
  } catch (error) {
    if (!isRefusal(error)) console.error(error);
    const refused = { done: false, message: messageOf(error) } as const;
    return isRefusal(error) ? withTitles(refused) : refused;
  } finally {
    refresh();
  }
}

/** What a toast or a dialog says, with its sessions called by title. */
export function withTitles<Answer extends Outcome | Question>(answer: Answer): Answer {
  const name = (text: string) => named(consoleHost().db, text);
  return "done" in answer
    ? { ...answer, message: name(answer.message) }
    : { ...answer, title: name(answer.title), text: name(answer.text) };
}

/** By name, because the host that `hookscope serve` lends has its own copy of the class. */
const isRefusal = (error: unknown) => error instanceof Error && error.name === "Refusal";
