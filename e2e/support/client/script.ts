export { apiError, bash, hold, tool } from "@/lib/testing/script";
