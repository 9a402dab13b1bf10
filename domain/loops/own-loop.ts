/* The rules of hookscope's own loops. Apart from loop.ts, because a hook needs them and must not load zod. */

export const OWN_PLUGIN = "hookscope";

export const isOwnLoop = ({ plugin }: { plugin: string }) => plugin === OWN_PLUGIN;

/** A promise is one line, and however the model wraps it, it is the same promise. */
export const normalPromise = (text: string) => text.trim().replace(/\s+/g, " ");

export const keepsPromise = (reply: string, promise: string) =>
  reply
    .split("</promise>")
    .slice(0, -1)
    .map((part) => part.split("<promise>").slice(1).at(-1))
    .some((text) => text !== undefined && normalPromise(text) === normalPromise(promise));
