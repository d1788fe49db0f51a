// Terms while a file is still being read. A name is looked up only at the end, since it may be bound further down.
import type { Term, UseKind } from "./model.ts";

export interface Draft {
  op: Term[0] | "name";
  parts: (Draft | string | number)[];
  /** For a name: where it stands. */
  scope?: Scope;
  /** The use that reading it recorded, which a call or a list of bases then makes more exact. */
  use?: DraftUse;
}

export interface DraftUse {
  kind: UseKind;
  draft: Draft;
  at: number;
  key?: string;
}

interface Binding {
  draft: Draft;
  /** Where it takes effect. */
  at: number;
}

export interface Scope {
  parent?: Scope;
  bindings?: Map<string, Binding[]>;
  /** What `this` is. */
  self: Draft;
  /** The symbol of the type whose body this is in. */
  owner?: number;
  /** In a function: its outermost scope, the result that it declares, and what it is seen to return. */
  callable?: { scope: Scope; declared: Draft; returned: Draft[] };
}

export const UNKNOWN: Draft = { op: "unknown", parts: [] };
export const BUILTIN: Draft = { op: "builtin", parts: [] };

export function draft(op: Term[0], ...parts: Draft["parts"]): Draft {
  return { op, parts };
}

function wrapper(op: Term[0]): (inner: Draft) => Draft {
  return (inner) => (inner === UNKNOWN ? UNKNOWN : draft(op, inner));
}

export const copied = wrapper("value");
export const resultOf = wrapper("result");
export const elementOf = wrapper("element");
export const listOf = (element: Draft): Draft => (element === UNKNOWN ? BUILTIN : draft("list", element));

export function parameterOf(callee: Draft, position: number): Draft {
  return callee === UNKNOWN ? UNKNOWN : draft("parameter", callee, position);
}

export function either(options: Draft[]): Draft {
  const known = options.filter((option) => option !== UNKNOWN);
  return known.length > 1 ? { op: "either", parts: known } : (known[0] ?? UNKNOWN);
}

/** The binding in force at `at`: the last one before it, or else the first if that is hoisted, as at the top level. */
export function bindingOf(start: Scope, name: string, at: number, hoists: boolean): Binding | undefined {
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    const bindings = scope.bindings?.get(name);
    if (!bindings) continue;
    const before = bindings.findLast((binding) => binding.at <= at);
    if (before || hoists || !scope.parent) return before ?? bindings[0];
  }
  return undefined;
}
