import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { codeOf, Refusal } from "@/domain/errors";
import { DEFAULT_PORT, LOOPBACK } from "./address";

/** Listens on the port that was asked for, or else on the first free one from the default up. */
export async function listen(server: Server, asked: number | undefined): Promise<number> {
  for (let port = asked ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, LOOPBACK), "listening");
      return (server.address() as AddressInfo).port;
    } catch (error) {
      const code = codeOf(error);
      if (code === "EADDRINUSE" && asked === undefined) continue;
      if (code !== "EADDRINUSE" && code !== "EACCES") throw error;
      const cause = code === "EACCES" ? "needs privileges" : "is in use";
      throw new Refusal(`Port ${port} ${cause}. Choose another, or leave out --port for the first free one.`);
    }
  }
}
