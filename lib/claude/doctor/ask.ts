import { versionIn } from "@/lib/claude/ask-version";
import { answersDoctor, firstClientWith, NEWEST_CLIENT } from "@/lib/claude/versions";
import type { Env } from "@/lib/platform/env";
import { isDisarmed } from "./copy";
import { LIMIT_SECONDS, type Run, runInThrowaway } from "./throwaway";

export interface Complaint {
  /** With dots, as the client prints it: `hooks.Stop.0.matcher`. */
  key: string;
  message: string;
  /** The client drops this entry alone, and loads the rest of the file. */
  contained: boolean;
}

/** `unchecked` says why there is no answer. It is `passing` when asking again may help. */
export type Answer = { complaints: Complaint[] } | { unchecked: string; passing: boolean };

const noAnswer = (command: string, { timedOut }: Run): Answer => ({
  unchecked: `\`claude ${command}\` ${timedOut ? `took over ${LIMIT_SECONDS} s` : "gave no answer"}`,
  passing: true,
});

/** Why this client is not to be asked, if it is not. Older ones hang or crash without a terminal. */
export function refusalOf(program: string, env: Env): Answer | undefined {
  const run = runInThrowaway(program, "--version", env);
  const version = versionIn(run.output ?? "");
  if (!version) return noAnswer("--version", run);
  if (answersDoctor(version)) return undefined;
  const range = `${firstClientWith("doctor")} to ${NEWEST_CLIENT}`;
  return { unchecked: `\`claude doctor\` is asked on ${range}, and this is ${version}`, passing: false };
}

/** What `claude doctor` holds against these settings, which must have been disarmed. */
export function askDoctor(
  program: string,
  env: Env,
  settings: Record<string, unknown>,
  isUsers: boolean,
): Answer {
  // It does not say whether it loaded a file, but it prints the channel of updates, which a file can set.
  const { autoUpdatesChannel: own = "latest" } = settings;
  function runOn(channel: "stable" | "latest") {
    const autoUpdatesChannel = own === "latest" || own === "stable" ? channel : own;
    const run = runInThrowaway(program, "doctor", env, {
      isUsers,
      settings: { ...settings, autoUpdatesChannel },
    });
    return { ...run, isOnChannel: run.output?.includes(`channel: ${channel}\n`) };
  }

  const run = runOn("stable");
  if (!run.output?.includes("Claude Code doctor")) return noAnswer("doctor", run);
  const complaints = complaintsIn(run.output, run.file);
  // An administrator may have fixed the channel, so a file that looks void must show both.
  const isLoaded =
    complaints.every(({ contained }) => contained) || (run.isOnChannel && runOn("latest").isOnChannel);
  return {
    complaints: complaints
      .map((complaint) => (isLoaded ? { ...complaint, contained: true } : complaint))
      .filter((complaint) => !complaint.contained || costsHook(complaint)),
  };
}

/** A name that is no event is the lint's to judge, since people keep notes under such names. */
const costsHook = ({ key, message }: Complaint) =>
  /^hooks(\.|$)/.test(key) && !message.startsWith("Unknown hook event");

function complaintsIn(output: string, file: string): Complaint[] {
  const all = output.split("\n").flatMap((line): Complaint | [] => {
    if (!line.startsWith(`- ${file}`)) return [];
    const [, key = "", said = ""] = /^(?: › (.*?))?: (.*)$/.exec(line.slice(`- ${file}`.length)) ?? [];
    const isOfOurWording =
      isDisarmed(key.split(".")) && !/received|unrecognized|small|empty|at least/i.test(said);
    if (!said || isOfOurWording) return [];
    const message = said.replace(/ — .*/, "").replace(/\.$/, "");
    return { key, message, contained: /\b(ignored|skipped|removed)\b/.test(message) };
  });
  // It complains of an entry, and again of the field that is at fault.
  return all.filter(
    ({ key, contained }) =>
      !all.some((other) => other.key.startsWith(`${key}.`) && other.contained === contained),
  );
}
