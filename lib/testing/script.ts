/** What the model has been told since it last spoke. */
export interface ModelRequest {
  /** How many requests of the session came before it. */
  turn: number;
  text: string;
  toolResults: { text: string; isError: boolean }[];
  /** All that the client sent, in the form of the Messages API. */
  body: Record<string, unknown>;
}

export interface ToolUse {
  type: "tool_use";
  name: string;
  input: Record<string, unknown>;
  /** Made up unless given. */
  id?: string;
}

export interface ApiError {
  status: number;
  error: { type: string; message: string };
}

/** One message of the model's, or a refusal to give one. */
export type Reply = string | ToolUse | (string | ToolUse)[] | ApiError;

/** A reply, or a way to one. With none, the model says "Done.". */
export type Step = Reply | undefined | ((request: ModelRequest) => Step | Promise<Step>);

/**
 * What the model answers: a step for each request in turn, or one function for them all. Its `verdicts` answer the
 * judge of a `/goal` or of a prompt hook, in turn.
 */
export type Script = (readonly Step[] | Extract<Step, CallableFunction>) & {
  verdicts?: { ok: boolean; reason?: string }[];
};

export const tool = (name: string, input: ToolUse["input"]): ToolUse => ({ type: "tool_use", name, input });

export const bash = (command: string): ToolUse => tool("Bash", { command });

export const apiError = (status = 429, type = "rate_limit_error"): ApiError => ({
  status,
  error: { type, message: type },
});

export interface Hold {
  (): Promise<Step>;
  /** Resolves when the client asks for it. */
  reached: Promise<void>;
  release(): void;
}

/** A reply that is kept back, and its session open, until `release()`. */
export function hold(reply: Step = "Done."): Hold {
  const [arrival, leave] = [latch(), latch()];
  const answer = () => {
    arrival.open();
    return leave.opened.then(() => reply);
  };
  return Object.assign(answer, { reached: arrival.opened, release: leave.open });
}

function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export async function replyTo(request: ModelRequest, script: Script): Promise<Reply> {
  let step: Step = typeof script === "function" ? script : script[request.turn];
  while (typeof step === "function") step = await step(request);
  return step ?? "Done.";
}

export const isApiError = (reply: Reply): reply is ApiError => typeof reply === "object" && "error" in reply;
