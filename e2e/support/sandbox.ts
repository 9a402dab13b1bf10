import { createSandbox as createIn } from "@/lib/testing/sandbox";

/**
 * The one way that a test gets a home, a temp folder and an environment. hookscope edits settings and
 * removes folders, so nothing under test may see the real ones.
 */
export const createSandbox = () => createIn("/tmp", { home: "home é", project: "shop" });
