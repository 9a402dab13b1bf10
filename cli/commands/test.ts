import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Command } from "commander";
import { openBrowser } from "@/cli/console/browser";
import { holdDrains } from "@/cli/console/running";
import { startConsole } from "@/cli/console/server";
import { junitOf } from "@/cli/junit";
import { currentProject } from "@/cli/list";
import { flushed, say, sayJson, warn } from "@/cli/output";
import { formatTotal } from "@/domain/text/format";
import type { TestResult } from "@/lib/actions/test/result";
import { testHooks } from "@/lib/actions/test/run";
import { findSubject, isPlugin } from "@/lib/actions/test/subject";
import { homePaths } from "@/lib/home/paths";
import { openRecordedWorld, type RecordedWorld } from "@/lib/testing/recorded-world";
import { interruption } from "./serve";

interface Options {
  json?: boolean;
  junit?: string;
  open?: boolean;
}

export const testCommand = new Command("test")
  .description("run a plugin's or a project's hooks on the real client, with a scripted model")
  .argument("[folder]", "the plugin or the project (default: the one you are in)")
  .option("--json", "print each result, as JSON Lines")
  .option("--junit <file>", "also write the results there, as JUnit XML")
  .option("--open", "after a failure, show the run's sessions in the console until Ctrl-C")
  .action(async (folder: string | undefined, { json, junit, open }: Options) => {
    // A copy, since Next adds its own variables to the real one.
    const env = { ...process.env };
    const subject = findSubject(folder ?? (isPlugin(".") ? "." : currentProject()), env);
    // With --json, standard output holds only results.
    const tell = json ? warn : say;
    const world = await openRecordedWorld(env, __dirname);
    try {
      // The test reads the spool itself, at the moments that matter.
      holdDrains(homePaths(world.env));
      tell(`Testing the ${subject.kind} ${subject.root} on Claude Code ${world.client.version}.`);
      tell("Its hooks really run, as you, in a throwaway home and project.");
      tell("This is no sandbox for code that you do not trust.\n");

      const results: TestResult[] = [];
      for await (const result of testHooks(world, subject, env, (doing) => warn(`${doing}…`))) {
        results.push(result);
        (json ? sayJson : sayResult)(result);
      }
      const count = (wanted: string) => results.filter(({ status }) => status === wanted).length;
      const counts = ["passed", "failed", "skipped"].map((status) => `${count(status)} ${status}`);
      tell(`\n${counts.join(", ")}, in ${formatTotal(performance.now())}.`);
      if (junit) {
        mkdirSync(dirname(junit), { recursive: true });
        writeFileSync(junit, junitOf(basename(subject.root), results, process.uptime()));
      }

      if (count("failed") === 0) return;
      process.exitCode = 1;
      if (open) await showRun(world, tell);
      else tell("Add --open to see the sessions' timelines.");
    } finally {
      await world.close();
    }
    await flushed();
    // Timers of pages that were cut off must not keep the process.
    process.exit();
  });

function sayResult({ check, name, status, summary, details }: TestResult): void {
  const indent = " ".repeat(9);
  say(`${(status === "failed" ? "FAILED" : status).padEnd(indent.length)}${check}: ${name}`);
  for (const line of [summary, ...details]) say(indent + line.replaceAll("\n", `\n${indent}`));
}

async function showRun(world: RecordedWorld, tell: (text: string) => void): Promise<void> {
  const interrupted = interruption();
  const { url, stop } = await startConsole(world.env, { port: 0 });
  tell(`Until Ctrl-C, the sessions of this run are at ${url}`);
  openBrowser(url);
  await interrupted;
  await stop();
}
