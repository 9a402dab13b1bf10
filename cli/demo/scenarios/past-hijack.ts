import { DAY, HOUR } from "@/cli/demo/clock";
import { loopPlugin, startLoop } from "@/cli/demo/loop-plugin";
import type { Scenario } from "@/cli/demo/stage";
import { bash, read, write } from "@/cli/demo/tools";

const page = (name: string, title: string) =>
  write(`docs/de/${name}.md`, `# ${title}\n\nÜbersetzt aus dem Englischen.\n`);

/** A question about a build was answered, and its session then used up a translation loop. */
export const pastHijack: Scenario = {
  ago: 2 * DAY + 3 * HOUR,
  play({ project, session }) {
    const site = project("docs-site", {
      hooks: [loopPlugin],
      files: { "site.config.js": 'export default { locales: ["en", "de"], minify: false };\n' },
    });

    const owner = session(site, { title: "Translate the guides into German" });
    startLoop(owner, "Translate the next guide in docs/en into German", 5);
    owner.use(page("install", "Installation")).stop("Translated the installation guide.");
    const finishBuild = owner.begin(bash("npm run build", "Built 48 pages in 71 s", { ms: 20_000 }));

    const victim = session(site, { title: "Why is the build slow?" });
    victim.prompt("Why is the build so slow? Do not change anything.").use(read("site.config.js"));
    victim.stop("Each locale is built from scratch, with no cache.");
    victim.use(page("configure", "Konfiguration")).stop("Translated the configuration guide.");
    victim.use(page("deploy", "Bereitstellung")).stop("Translated the deployment guide.");
    victim.use(page("upgrade", "Aktualisierung")).stop("Translated the upgrade guide.");
    victim.scratch("build-profile.json", '{"page":"docs/en/install.md","ms":1480}\n'.repeat(9000)).end();

    finishBuild();
    owner.stop("The site builds with the German guide.");
    owner.end();
  },
};
