// Rules that many languages share, whatever they call their nodes.
import { lastWord } from "../captures.ts";
import { BUILTIN, type Draft, draft, either, listOf } from "./drafts.ts";
import type { Reader, Rule } from "./reader.ts";
import { child, type SyntaxNode } from "./syntax.ts";

// Generic types that stand for their first argument, and those that hold many of their last.
const WRAPPERS =
  /^(Promise(Like)?|Awaited|Awaitable|Readonly|Partial|Required|NonNullable|Omit|Pick|Optional|Final|ClassVar|Annotated|[tT]ype|Box|A?[rR]c|Option|Result|Task|(unique|shared)_ptr)$/;
const COLLECTIONS =
  /^((Readonly|Weak|Hash|Mutable|I)?(Array|Set|Map|List|Mapping|Sequence)|Record|(Async)?Itera(ble|tor)|Collection|IEnumerable|Vec|vector|list|set|frozenset|[dD]ict|deque)$/;

export const skip: Rule = () => undefined;
export const name: Rule = (reader, node) => reader.name(node);
export const self: Rule = (reader) => reader.scope.self;
export const parent: Rule = (reader) => draft("super", reader.scope.self);
export const scoped: Rule = (reader, node) => void reader.inScope({}, () => reader.readRest(node));
export const anyChild: Rule = (reader, node, expected) =>
  either(node.children.map((inner) => reader.read(inner, expected)));

export const builtin: Rule = (reader, node) => {
  reader.readRest(node);
  return BUILTIN;
};

export const returned: Rule = (reader, node) => {
  const { callable } = reader.scope;
  const value = reader.read(node.children[0], callable?.declared);
  callable?.returned.push(value);
  return void reader.readRest(node, node.children[0]);
};

/** Stands for one of its children. */
export function through(field: string): Rule {
  return (reader, node, expected) => {
    const inner = child(node, field);
    reader.readRest(node, inner);
    return reader.read(inner, expected);
  };
}

/** `a.b`, with the member last. */
export const memberAccess: Rule = (reader, { children }) =>
  children.length < 2 ? reader.read(children[0]) : reader.member(reader.read(children[0]), children.at(-1));

/** What `Outer<A, B>` stands for. */
export function applied(reader: Reader, outer: SyntaxNode | undefined, typeArguments: Draft[]): Draft {
  const [base, last] = [reader.read(outer), lastWord(reader.text(outer))];
  if (typeArguments.length === 0) return base;
  if (WRAPPERS.test(last)) return typeArguments[0]!;
  return COLLECTIONS.test(last) ? listOf(typeArguments.at(-1)!) : base;
}

export const genericType: Rule = (reader, { children: [outer, typeArguments] }) =>
  applied(reader, outer, reader.readRest(typeArguments));
