export { jsonLines } from "@/lib/testing/process";
