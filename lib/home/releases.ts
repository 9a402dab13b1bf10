import { join } from "node:path";

/** A pending release is an empty file, named after its session, beside the recorder that looks for it. */
export const releaseFile = (scripts: string, sessionId: string) => join(scripts, "releases", sessionId);
