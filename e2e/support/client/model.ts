export { startModel } from "@/lib/testing/model";
