// Preloaded into a console, which then answers SIGUSR2 with what all its threads have used.
if (require("node:worker_threads").isMainThread) {
  let asked = 0;
  process.on("SIGUSR2", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const usage = {
      cpuMs: (userCPUTime + systemCPUTime) / 1000,
      residentMb: process.memoryUsage.rss() / 1e6,
      peakMb: (maxRSS * 1024) / 1e6,
    };
    console.log(`usage ${++asked} ${JSON.stringify(usage)}`);
  });
}
