// What the graph needs to know of one source text: what it defines, and which names it uses. Scopes are already
// resolved, so no local name remains. Rows are tuples because they are stored, and read back, as they are.
import type { SymbolKind } from "../outline.ts";

/** A position in `Facts.terms`. */
export type TermId = number;

/** How a value or a type is arrived at. Working that out across files is left to the graph. */
export type Term =
  | [op: "unknown"]
  /** A value of one of the language's own types. */
  | [op: "builtin"]
  | [op: "symbol", position: number]
  /** With an empty name, the module itself. */
  | [op: "import", specifier: string, name: string]
  /** A name that nothing in the file binds. `self` is the type whose body it stands in. */
  | [op: "free", self: TermId, name: string]
  | [op: "member", of: TermId, name: string]
  /** A value that has that type or is a copy of that value, and so is no use of its name. */
  | [op: "value", of: TermId]
  | [op: "result" | "element" | "list" | "super", of: TermId]
  | [op: "parameter", of: TermId, position: number]
  | [op: "signature", returns: TermId, ...parameters: TermId[]]
  | [op: "object", ...namesAndTerms: (string | TermId)[]]
  | [op: "either", ...options: TermId[]];

/** An `extension` adds to a type that is declared elsewhere, as Rust's `impl` does. */
export type DefinitionKind = SymbolKind | "extension";

/** `line` holds the name. `owner` is the type of a method that is declared outside it. */
export type SymbolFact = [
  name: string,
  kind: DefinitionKind,
  start: number,
  end: number,
  line: number,
  parent: number,
  type: TermId,
  owner?: string,
];

export type UseKind = "calls" | "references" | "inherits" | "implements";

/** `from` is the enclosing symbol. `key` is the name of an environment variable or event that is passed to it. */
export type Use = [kind: UseKind, from: number, term: TermId, lines: number[], key?: string];

export interface Facts {
  symbols: SymbolFact[];
  imports: [specifier: string, names: string[], line: number][];
  terms: Term[];
  /** Members that are not symbols, such as the fields of a struct. */
  fields: [owner: number, name: string, type: TermId][];
  exports: [name: string, term: TermId][];
  /** Modules whose every name is taken in, or passed on. */
  wildcards: string[];
  uses: Use[];
}

/** In place of a symbol's position: the file itself. */
export const TOP_LEVEL = -1;

export const CONSTRUCTOR = /^(constructor|__init__|__construct|initialize|init)$/;

export const NO_FACTS: Facts = {
  symbols: [],
  imports: [],
  terms: [],
  fields: [],
  exports: [],
  wildcards: [],
  uses: [],
};
