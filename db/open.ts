import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { codeOf, messageOf, Refusal } from "@/lib/text/refusal";
import { migrate } from "./migrate";

export type Db = ReturnType<typeof openDb>;

export function openDb(path: string) {
  try {
    const sqlite = new Database(path, { timeout: 10_000 });
    migrate(sqlite);
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = NORMAL");
    return drizzle(sqlite, { casing: "snake_case" });
  } catch (error) {
    throw explain(error, path);
  }
}

function explain(error: unknown, path: string): unknown {
  const code = codeOf(error);
  if (code === "SQLITE_NOTADB" || code === "SQLITE_CORRUPT") {
    return new Refusal(
      `The database ${path} is damaged, and has been left as it is. Move it aside, and hookscope will start a new one from your transcripts.`,
    );
  }
  if (code === "ERR_DLOPEN_FAILED" || messageOf(error).includes("bindings file")) {
    return new Refusal(
      `better-sqlite3 is not built for Node ${process.versions.node}. Install hookscope again with this Node; npm 12 and later also need --allow-scripts=better-sqlite3.`,
    );
  }
  return error;
}
