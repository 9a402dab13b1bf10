import { MINUTE } from "@/cli/demo/clock";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, read, write } from "@/cli/demo/tools";

const client = (options: string) =>
  `export async function send(mail) {\n  return post("/v1/send", mail${options});\n}\n`;

/** Two sessions in one work tree: one overwrites and stashes the other's work. Before that, one was resumed twice. */
export const sharedTree: Scenario = {
  ago: 24 * MINUTE,
  play({ clock, project, session }) {
    const mailer = project("mailer", {
      files: { "src/send.js": client(""), "src/queue.js": "const limit = 10;\n" },
    });

    const first = session(mailer, { title: "Explain the bounce handling" });
    first.turn("How are bounces handled?", [read("src/queue.js")], "They are dropped without a retry.");
    const twin = session(mailer, { id: first.id });
    twin.turn("And where are they logged?", [read("src/send.js")], "Nowhere, so far.").end();
    first.end();

    clock.pass(14 * MINUTE);
    const retries = session(mailer, { title: "Retry failed sends" }).prompt(
      "Retry a failed send three times",
    );
    const timeouts = session(mailer, { title: "Add a timeout to sends" });
    timeouts.prompt("Give up on a send after five seconds").use(read("src/send.js"));

    retries.use(
      read("src/send.js"),
      edit("src/send.js", 'post("/v1/send", mail)', 'retry(3, () => post("/v1/send", mail))'),
      edit("src/queue.js", "limit = 10", "limit = 30"),
    );
    retries.begin(bash("npm run test:integration"));

    timeouts.use(
      write("src/send.js", client(", { timeout: 5000 }")),
      bash("git stash && npm test", "Saved working directory\n14 passed", { ms: 6200 }),
    );
    timeouts.stop("Sends now time out. I stashed the changes to check that the tests passed before them.");
  },
};
