import type { Actor } from "@/cli/demo/actor";
import { SECOND } from "@/cli/demo/clock";
import { loopPlugin, startLoop } from "@/cli/demo/loop-plugin";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, read, type Tool, write } from "@/cli/demo/tools";

const TABLES = ["invoices", "customers", "payments", "refunds", "plans", "coupons", "tax_rates", "payouts"];
/** About an hour and a half of steps. The plugin then ends the loop, which bounds what the demo writes. */
const LIMIT = 1000;

/** One session's migration loop has captured another, which only came to fix a typo. Both are still at it. */
export const liveHijack: Scenario = {
  ago: 150 * SECOND,
  play({ project, session, live }) {
    const billing = project("billing-api", {
      branch: "schema-v2",
      hooks: [loopPlugin],
      files: {
        "README.md": "# Billing API\n\nCustomers recieve an invoice on the first of each month.\n",
        "db/schema.sql": TABLES.map((table) => `create table ${table} (id serial primary key);\n`).join(""),
      },
    });

    let done = 0;
    function nextIteration(): { migrate: Tool; check: Tool; reply: string } {
      const table = TABLES[done++ % TABLES.length];
      const sql = `alter table ${table}\n  add column tenant_id uuid not null,\n  alter column id type bigint;\n`;
      return {
        migrate: write(`db/migrations/${String(done).padStart(3, "0")}_${table}.sql`, sql),
        check: bash(`npm run migrate:check -- ${table}`, `${table}: 2 changes apply cleanly`, { ms: 5200 }),
        reply: `Moved ${table} to the new schema.`,
      };
    }
    function iterate(actor: Actor): void {
      const { migrate, check, reply } = nextIteration();
      actor.use(migrate, check).stop(reply);
    }
    function* goOn(actor: Actor) {
      for (let stopped = false; !stopped; ) {
        const { migrate, check, reply } = nextIteration();
        const finish = actor.use(migrate).begin(check);
        yield;
        finish();
        stopped = actor.stop(reply);
        yield;
      }
    }

    const owner = session(billing, { title: "Move every table to the new schema" });
    startLoop(owner, "Move every table to the new schema, one at a time, and check each migration", LIMIT);
    owner.use(read("db/schema.sql"));
    iterate(owner);
    iterate(owner);

    const victim = session(billing, { title: "Fix a typo in the README" }).wait(10 * SECOND);
    victim
      .prompt("Fix the typo in the README")
      .use(read("README.md"), edit("README.md", "recieve", "receive"));
    victim.stop('Changed "recieve" to "receive".');
    for (const actor of [owner, victim, owner, victim, victim, owner]) iterate(actor);

    live(goOn(victim));
    live(goOn(owner));
  },
};
