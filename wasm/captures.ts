// Small questions about query matches and their nodes.
import type { Node, QueryMatch } from "web-tree-sitter";

export function captured(match: QueryMatch, name: string): Node | undefined {
  return match.captures.find((capture) => capture.name === name)?.node;
}

export function firstLine(node: Node): number {
  return node.startPosition.row + 1;
}

/** Some nodes, such as C's `#define`, take the line break after them too. */
export function lastLine(node: Node): number {
  const { row, column } = node.endPosition;
  return column === 0 && row > node.startPosition.row ? row : row + 1;
}

/** For nodes that take the space and comments after them too: Kotlin's imports and Scala's indented blocks. */
export function lastCodeLine(node: Node): number {
  const child = node.children.findLast((candidate) => !candidate!.isExtra || candidate!.isError);
  return child ? lastCodeLine(child) : lastLine(node);
}

/** The word at the end of `text`, or nothing. */
export function lastWord(text: string): string {
  return /(?<!\w)\w+$/.exec(text)?.[0] ?? "";
}

export function unquoted(text: string): string {
  return /^(["'`]).*\1$/s.test(text) ? text.slice(1, -1) : text;
}
