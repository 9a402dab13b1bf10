import { createRequire } from "node:module";
import { Command } from "commander";
import type { forward, Options } from "@/cli/forward";
import { flushed } from "@/cli/output";

export const forwardCommand = new Command("forward")
  .description(
    "send turns, hook runs and findings to the OpenTelemetry backend that the OTEL_* variables name",
  )
  .option("--once", "send what is new and exit, with 1 if the backend did not take it")
  .option("--content", "also send prompts, and the input and output of tools and hooks, redacted")
  .action(async (options: Options) => {
    const bundle: { forward: typeof forward } = createRequire(__filename)("./forward.cjs");
    try {
      await bundle.forward(options);
    } finally {
      // An exporter that was given up on may still be waiting to try again. By then any error has been printed.
      setImmediate(() => flushed().then(() => process.exit()));
    }
  });
