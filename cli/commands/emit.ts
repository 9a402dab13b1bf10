import { text } from "node:stream/consumers";
import { Command, InvalidArgumentError } from "commander";
import { EVENT_NAME_RULE, emitJson, isEventName, sessionOfScript } from "@/lib/actions/hooks/emit";
import { placesOf } from "@/lib/runtime/context";

export const emitCommand = new Command("emit")
  .description("put an event of your own on a session's timeline")
  .argument("<name>", "its kind becomes custom.<name>", parseName)
  .option("--session <id>", "the session, if not the one that this runs in")
  .option("--data <json>", "any JSON value, or - to read it from standard input", "{}")
  .action(async (name: string, { session, data }: { session?: string; data: string }) => {
    const places = placesOf(process.env);
    emitJson(places, sessionOfScript(places, session), name, data === "-" ? await text(process.stdin) : data);
  });

function parseName(name: string): string {
  if (!isEventName(name)) throw new InvalidArgumentError(EVENT_NAME_RULE);
  return name;
}
