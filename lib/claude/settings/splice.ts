import type { Node } from "jsonc-parser";

/*
 * Edits to JSON text that touch no byte outside the member that they add or remove, so that one undoes the
 * other exactly. jsonc-parser's own `modify` formats the neighbouring lines too.
 */

export const childrenOf = (node: Node | undefined) => node?.children ?? [];

export const textOf = (text: string, node: Node) => text.slice(node.offset, endOf(node));

/** The members of an object by name. Of two with one name the last counts, as it does for the client. */
export function membersOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === "object" ? childrenOf(node) : [];
  return new Map(
    properties.flatMap(({ children: [name, value] = [] }) => (value ? [[name?.value, value]] : [])),
  );
}

export const replaceNode = (text: string, node: Node, replacement: string) =>
  splice(text, node.offset, endOf(node), replacement);

/** Adds a last item to an array or, given a `name`, a last member to an object, in the layout around it. */
export function appendChild(text: string, parent: Node, value: unknown, name?: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /\n([ \t]+)\S/.exec(text)?.[1] ?? "  ";
  const label = name === undefined ? "" : `${JSON.stringify(name)}: `;
  const onLines = (indent: string) =>
    `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", eol + indent);

  const last = childrenOf(parent).at(-1);
  if (!last) {
    const indent = indentAt(text, parent.offset);
    return splice(text, parent.offset + 1, endOf(parent) - 1, onLines(indent + step) + eol + indent);
  }
  const isInline = !text.slice(parent.offset, last.offset).includes("\n");
  const child = isInline ? ` ${label}${JSON.stringify(value)}` : onLines(indentAt(text, last.offset));
  return splice(text, endOf(last), endOf(last), `,${child}`);
}

/** Removes a value that has a sibling, with its name and one comma. */
export function removeChild(text: string, value: Node): string {
  const child = slotOf(value);
  const siblings = childrenOf(child.parent);
  const index = siblings.indexOf(child);
  const previous = siblings[index - 1];
  return previous
    ? splice(text, endOf(previous), endOf(child), "")
    : splice(text, child.offset, siblings[index + 1]?.offset ?? endOf(child), "");
}

/** The object or array that holds a value. */
export const containerOf = (value: Node) => slotOf(value).parent;

const slotOf = (value: Node) => (value.parent?.type === "property" ? value.parent : value);

const endOf = (node: Node) => node.offset + node.length;

const splice = (text: string, from: number, to: number, inserted: string) =>
  text.slice(0, from) + inserted + text.slice(to);

const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
