/*
 * A script says what the model answers. It is a list of replies, which goes on with "Done." once it is used
 * up, or one function that answers every request. A reply is a text, a `tool`, a list of those for one message,
 * an `apiError`, a `hold`, or a function of the request that returns or promises a reply. Its `verdicts`,
 * if it has any, answer the judge of a `/goal` in turn.
 */

export const tool = (name, input) => ({ type: "tool_use", name, input });

export const bash = (command) => tool("Bash", { command });

export const apiError = (status = 429, type = "rate_limit_error") => ({
  status,
  error: { type, message: type },
});

/** A reply that is kept back, and its session open, until `release()`. `reached` tells when it is asked for. */
export function hold(reply: unknown = "Done.") {
  let arrive: () => void;
  let release: () => void;
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const answer = () => {
    arrive();
    return released.then(() => reply);
  };
  return Object.assign(answer, { reached, release });
}

export async function replyTo(request, script) {
  let reply = Array.isArray(script) ? script[request.turn] : script;
  while (typeof reply === "function") reply = await reply(request);
  return reply ?? "Done.";
}
