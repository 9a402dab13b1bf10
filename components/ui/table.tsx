import { ArrowDown } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "@/components/navigation/link";
import { cx } from "./classes";
import { panelClass } from "./page";

const hiddenBelow = { sm: "max-sm:hidden", md: "max-md:hidden", lg: "max-lg:hidden", xl: "max-xl:hidden" };

export interface Column<Row> {
  name: string;
  cell(row: Row): ReactNode;
  /** A width class. Columns without one share what is left. */
  width?: string;
  /** Numbers, times and buttons stand at the right. */
  right?: boolean;
  /** Gives way in a window that is narrower than this, or than `lg`. */
  optional?: boolean | keyof typeof hiddenBelow;
  /** The name is for screen readers only. */
  unnamed?: boolean;
  /** Where its heading leads: to the table with the largest of this column first or, if it is so, back. */
  sort?: { href: string; current: boolean };
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string;
  /** Rows to put above one that opens a group. `blanks` has an empty cell for each column, to fill them with. */
  headings?(row: Row, previous: Row | undefined, blanks: ReactNode[]): ReactNode;
  /** Marks the rows that sum up those below them. */
  isTotal?(row: Row): boolean;
  /** For a table that is long, and has no buttons. It keeps its columns where others stack their cells. */
  dense?: boolean;
}

export function Table<Row>({ label, columns, rows, keyOf, headings, isTotal, dense }: TableProps<Row>) {
  const cellClass = ({ right, optional }: Column<Row>) =>
    cx(
      "truncate px-3",
      right ? "text-right tabular-nums" : "text-left",
      optional && hiddenBelow[optional === true ? "lg" : optional],
    );
  const blanks = columns.map((column) => <td key={column.name} className={cellClass(column)} />);

  return (
    <div className={panelClass}>
      <table aria-label={label} className={cx("w-full table-fixed", !dense && "stacks")}>
        <thead>
          <tr className="h-7 text-muted text-xs">
            {columns.map((column) => (
              <th
                key={column.name}
                aria-sort={column.sort?.current ? "descending" : undefined}
                className={cx("font-medium", cellClass(column), column.width)}
              >
                {column.sort ? (
                  <Link
                    href={column.sort.href}
                    scroll={false}
                    className={cx("relative hover:text-ink", column.sort.current && "text-ink")}
                  >
                    {column.sort.current && <ArrowDown className="absolute top-0 -left-3.5" />}
                    {column.name}
                  </Link>
                ) : (
                  <span className={cx(column.unnamed && "sr-only")}>{column.name}</span>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <Fragment key={keyOf(row)}>
              {headings?.(row, rows[index - 1], blanks)}
              <tr
                className={cx(
                  "border-t hover:bg-hover",
                  dense ? "h-6.5" : "h-8",
                  isTotal?.(row) && "bg-canvas font-semibold",
                )}
              >
                {columns.map((column) => (
                  <td
                    key={column.name}
                    data-main={column.width ? undefined : ""}
                    data-name={column.right && !column.unnamed ? column.name : undefined}
                    className={cellClass(column)}
                  >
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            </Fragment>
          ))}
        </tbody>
      </table>
    </div>
  );
}
