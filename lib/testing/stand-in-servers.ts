import { join } from "node:path";
import { groupBy, unique } from "@/domain/collections";
import type { Sandbox } from "./sandbox";

/** An MCP server whose tools, named by its arguments, take any input and do nothing. */
const server = `
const tools = process.argv.slice(2).map((name) => ({ name, inputSchema: { type: "object" } }));
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "stand-in", version: "1" };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: "Done." }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});
`;

/** The flags that give a session those of these tools that are MCP's. No hook fires for a tool that is not there. */
export function standInServers({ root, write }: Sandbox, tools: readonly string[]): string[] {
  const wanted = unique(tools).flatMap((name) => {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
    return server && tool ? { server, tool } : [];
  });
  if (wanted.length === 0) return [];
  const program = write(join(root, "bin", "mcp-server.cjs"), server);
  const servers = [...groupBy(wanted, ({ server }) => server)].map(([name, its]) => [
    name,
    { command: process.execPath, args: [program, ...its.map(({ tool }) => tool)] },
  ]);
  return ["--strict-mcp-config", "--mcp-config", JSON.stringify({ mcpServers: Object.fromEntries(servers) })];
}
