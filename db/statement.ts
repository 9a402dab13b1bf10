import type { Database, Statement } from "better-sqlite3";
import { getTableColumns, Param, Placeholder, type Query, type Table } from "drizzle-orm";
import type { Db } from "@/db/open";

/*
 * For what runs once an event. Drizzle's prepared statements work out the type of every parameter and column
 * again at each run, which costs more than SQLite's own work. These do that once.
 */

type Values = Readonly<Record<string, unknown>>;
type Built = { toSQL(): Query };

function binderOf(param: unknown): (values: Values) => unknown {
  if (param instanceof Placeholder) return (values) => values[param.name];
  if (!(param instanceof Param && param.value instanceof Placeholder)) return () => param;
  const { encoder, value } = param;
  return (values) => encoder.mapToDriverValue(values[value.name]);
}

function prepare(db: Db, query: Built) {
  const { sql, params } = query.toSQL();
  const binders = params.map(binderOf);
  return {
    statement: db.$client.prepare(sql),
    bind: (values: Values) => binders.map((bind) => bind(values)),
  };
}

/** A value that is left out is null. */
export function prepareWrite(db: Db, query: Built) {
  const { statement, bind } = prepare(db, query);
  return (values: Values) => statement.run(...bind(values));
}

/** For a query that selects all the columns of `table`. */
export function prepareRead<T extends Table>(db: Db, table: T, query: Built) {
  const { statement, bind } = prepare(db, query);
  const columns = Object.entries(getTableColumns(table));
  const rows = statement.raw();

  function decode(cells: unknown) {
    const row: Record<string, unknown> = {};
    columns.forEach(([name, column], nth) => {
      const cell = (cells as unknown[])[nth];
      row[name] = cell === null ? null : column.mapFromDriverValue(cell);
    });
    return row as T["$inferSelect"];
  }
  return (values: Values) => rows.all(...bind(values)).map(decode);
}

/** The cells of a query's rows, for a caller that may stop early. Drizzle would read them all. */
export function eachRow<Cells>(db: Db, query: Built): Iterable<Cells> {
  const { sql, params } = query.toSQL();
  return db.$client
    .prepare<unknown[], Cells>(sql)
    .raw()
    .iterate(...params);
}

/** For what runs at every poll: Drizzle takes far longer to write a query than SQLite takes to answer it. */
export function oncePerDb<Prepared>(prepare: (db: Db) => Prepared): (db: Db) => Prepared {
  const made = new WeakMap<Db, Prepared>();
  return (db) => {
    const prepared = made.get(db) ?? prepare(db);
    made.set(db, prepared);
    return prepared;
  };
}

const MAX_REUSED = 300;

/** Drizzle has SQLite compile a query anew whenever it is run, and leaves the old one to the garbage collector. */
export function reuseStatements(sqlite: Database): void {
  const compile = sqlite.prepare.bind(sqlite);
  const compiled = new Map<string, Statement>();
  sqlite.prepare = ((source: string) => {
    if (compiled.size > MAX_REUSED) compiled.clear();
    const statement = compiled.get(source) ?? compile(source);
    compiled.set(source, statement);
    return statement;
  }) as Database["prepare"];
}
