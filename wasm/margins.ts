// The comments, decorators and attributes above a declaration. Working by lines spares us each grammar's idea of
// where they hang in the tree, and the cost of walking it.
import type { Node, QueryMatch } from "web-tree-sitter";
import { firstLine, lastLine } from "./captures.ts";

/** A `prefix` is part of the signature that lies outside the declaration's node, such as `template <class T>`. */
type Role = "comment" | "attribute" | "prefix";

interface Margin {
  role: Role;
  start: number;
  end: number;
}

interface Above {
  start: number;
  signatureStart: number;
  comment?: [start: number, end: number];
}

const ROLES = new Set<string>(["comment", "attribute", "prefix"]);
const NO_MORE_CODE = /[ \t]*($|\/[/*]|#)/my;

export class Margins {
  readonly #byStart = new Map<number, Margin>();
  readonly #byEnd = new Map<number, Margin>();
  readonly #lines: string[];

  constructor(
    matches: QueryMatch[],
    private readonly text: string,
  ) {
    this.#lines = text.split("\n");
    let previous: { margin: Margin; endIndex: number } | undefined;
    for (const { captures } of matches) {
      const { name, node } = captures[0]!;
      if (!ROLES.has(name)) continue;
      const { startIndex, endIndex } = node;
      if (previous && endIndex <= previous.endIndex) continue;
      // In `@a @b`, the second continues the margin that the first began.
      const continues =
        previous?.margin.end === firstLine(node) && this.#onlySpaceBetween(previous.endIndex, startIndex);
      if (!continues && name !== "prefix" && !this.#beginsLine(node)) continue;
      const margin = continues ? previous!.margin : { role: name as Role, start: firstLine(node), end: 0 };
      margin.end = lastLine(node);
      previous = { margin, endIndex };
      if (!this.#endsLine(endIndex)) continue;
      this.#byStart.set(margin.start, margin);
      this.#byEnd.set(margin.end, margin);
    }
  }

  #onlySpaceBetween(from: number, to: number): boolean {
    return this.text.slice(from, to).trim() === "";
  }

  #isBlank(line: number): boolean {
    return this.#lines[line - 1]?.trim() === "";
  }

  #beginsLine(node: Node): boolean {
    return this.#onlySpaceBetween(node.startIndex - node.startPosition.column, node.startIndex);
  }

  #endsLine(index: number): boolean {
    NO_MORE_CODE.lastIndex = index;
    return this.text[index - 1] === "\n" || NO_MORE_CODE.test(this.text);
  }

  /** The line where a declaration itself begins, for grammars that count its attributes as part of it. */
  belowAttributes(node: Node): number {
    let line = firstLine(node);
    while (this.#byStart.has(line)) {
      line = this.#byStart.get(line)!.end + 1;
      while (this.#isBlank(line)) line++;
    }
    return line;
  }

  /** What stands directly above `line` and below `floor`. Of several runs of comments, the highest is the doc. */
  above(line: number, floor: number): Above {
    const above: Above = { start: line, signatureStart: line };
    for (let margin = this.#byEnd.get(line - 1); margin && margin.start > floor; ) {
      const { role, start, end } = margin;
      if (role === "comment") above.comment = [start, above.comment?.[0] === end + 1 ? above.comment[1] : end];
      if (role === "prefix") above.signatureStart = start;
      above.start = start;
      margin = this.#byEnd.get(start - 1);
    }
    return above;
  }

  /** The last line with code before `node` begins, which may be the line that it begins on. */
  lastCodeLineBefore(node: Node): number {
    if (!this.#beginsLine(node)) return firstLine(node);
    let line = firstLine(node) - 1;
    while (this.#isBlank(line) || this.#byEnd.has(line)) line = (this.#byEnd.get(line)?.start ?? line) - 1;
    return line;
  }
}
