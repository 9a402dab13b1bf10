import { join } from "node:path";
import { bash, hold, tool } from "@/lib/testing/script";
import { loopPlugin, startLoop } from "./plugin";

export const task = "Migrate the orders API to the v2 schema";
export const errand = "Fix the typo in the README";

/** A session that has started a loop that is far from its limit, and stays in its first turn. */
export async function startOwner(world) {
  const working = hold();
  const prompt = startLoop(task, 1000);
  const owner = await world.claude({ plugins: [loopPlugin], prompt, script: [bash("ls"), working] });
  await working.reached;
  return owner;
}

/** A bystander that does its errand, is blocked twice and does the owner's work until `working.release()`. */
export async function startVictim(world) {
  const write = (path, content) => tool("Write", { file_path: join(world.project, path), content });
  const working = hold("The tests pass on the v2 schema.");
  const script = [
    write("README.md", "# Shop\n\nReceive orders.\n"),
    "Fixed the typo.",
    write("src/orders/schema.ts", "export const version = 2;\n"),
    "The schema is at v2.",
    write("src/orders/routes.ts", 'export const prefix = "/v2";\n'),
    working,
  ];
  const victim = await world.claude({ plugins: [loopPlugin], prompt: errand, script });
  await working.reached;
  return { ...victim, working };
}
