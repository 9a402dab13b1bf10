import { join } from "node:path";
import { readAhead } from "@/lib/ingest/reading/readers";

/** For the console and the commands that somebody waits for. A drain in the background keeps to one core. */
export const readOnThread = readAhead(join(__dirname, "reader.cjs"));
