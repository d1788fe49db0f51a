// Python.
import { anyChild, applied, builtin, genericType, memberAccess, name, returned, through } from "./common-rules.ts";
import { copied, type Draft, draft, either, elementOf, listOf, UNKNOWN } from "./drafts.ts";
import type { Dialect, Reader, Rule } from "./reader.ts";
import { child, childrenOf, descendant, type SyntaxNode } from "./syntax.ts";

const QUOTED_NAME = /^["']([A-Za-z_]\w*)["']$/;
const UNPACKING = /^(pattern_list|tuple|list|as_pattern_target|(tuple|list|list_splat|dictionary_splat)_pattern)$/;

function annotation(reader: Reader, node: SyntaxNode | undefined): Draft {
  const text = reader.text(node);
  const quoted = QUOTED_NAME.exec(text)?.[1];
  if (text === "Self") return reader.scope.self;
  return node && quoted ? reader.name(node, quoted) : either(reader.readRest(node));
}

function assign(reader: Reader, target: SyntaxNode | undefined, value: Draft, at: number): void {
  if (!target) return;
  if (target.type === "identifier") reader.bind(target, value, at);
  else if (UNPACKING.test(target.type)) {
    for (const inner of target.children)
      assign(reader, inner, target.type === "as_pattern_target" ? value : UNKNOWN, at);
  } else {
    reader.read(target);
    if (reader.text(child(target, "object")) === "self") reader.field(reader.text(child(target, "attribute")), value);
  }
}

function definition(reader: Reader, node: SyntaxNode, decorators = ""): undefined {
  const named = child(node, "name");
  const site = reader.siteOf(named);
  const takesSelf = site && reader.isMember(site) && !decorators.includes("@staticmethod");
  const result = reader.inScope({}, () => {
    for (const [at, parameter] of (child(node, "parameters")?.children ?? []).entries()) {
      const type = copied(reader.read(child(parameter, "type")));
      reader.read(child(parameter, "value"));
      const isGathering = reader.source[parameter.start] === "*";
      const own = isGathering ? listOf(type) : type;
      reader.bind(
        descendant(parameter, /^identifier$/),
        at === 0 && takesSelf && !isGathering ? reader.scope.self : own,
      );
    }
    return reader.body(copied(reader.read(child(node, "return_type"))), () => reader.read(child(node, "body")));
  });
  if (/\.(setter|deleter)\b/.test(decorators)) return;
  reader.bind(named, /property\b/.test(decorators) ? result : draft("signature", result), node.start);
}

const importStatement: Rule = (reader, node) => {
  const from = child(node, "module_name");
  const specifier = reader.text(from).replace(/\s/g, "");
  if (child(node, "wildcard_import")) reader.wildcards.push(specifier);
  for (const entry of childrenOf(node, "name")) {
    const [path, alias] = [reader.text(child(entry, "name") ?? entry), reader.text(child(entry, "alias"))];
    const local = alias || path.split(".")[0]!;
    const bound = from ? draft("import", specifier, path) : draft("import", alias ? path : local, "");
    reader.bindName(local, bound, node.start);
  }
  return undefined;
};

export const PYTHON: Dialect = {
  rules: {
    identifier: name,
    "attribute member_type": memberAccess,
    "string integer float dictionary": builtin,
    "parenthesized_expression await union_type": anyChild,
    "import_statement import_from_statement": importStatement,
    "function_definition lambda": (reader, node) => definition(reader, node),
    type: annotation,
    return_statement: returned,
    keyword_argument: (reader, node) => void reader.read(child(node, "value")),
    constrained_type: through("type"),
    generic_type: (reader, node, expected) =>
      reader.text(node.children[0]) === "Union"
        ? either(reader.readRest(node.children[1]))
        : genericType(reader, node, expected),
    "list set": (reader, node) => listOf(reader.readRest(node)[0] ?? UNKNOWN),
    "boolean_operator conditional_expression": (reader, node) =>
      copied(either(reader.readRest(node).filter((_, at) => node.children.length < 3 || at !== 1))),
    binary_operator: (reader, node) => {
      const sides = reader.readRest(node);
      return reader.source.slice(node.children[0]?.end, node.children[1]?.start).includes("|")
        ? either(sides)
        : UNKNOWN;
    },
    decorated_definition: (reader, node) => {
      const inner = child(node, "definition");
      reader.readRest(node, inner);
      if (inner?.type !== "function_definition") return reader.read(inner);
      return definition(reader, inner, reader.source.slice(node.start, inner.start));
    },
    decorator: (reader, { children: [inner] }) => {
      const applies = reader.read(inner);
      return inner?.type === "call" ? undefined : reader.call(applies);
    },
    class_definition: (reader, node) => {
      const named = child(node, "name");
      for (const base of reader.readRest(child(node, "superclasses"))) reader.mark(base, "inherits");
      reader.bind(named, UNKNOWN, node.start);
      return void reader.inType(reader.siteOf(named), () => reader.read(child(node, "body")));
    },
    call: (reader, { children: [target, listed] }) => {
      const given = listed?.type === "argument_list" ? reader.readRest(listed) : [reader.read(listed)];
      const text = target?.type === "identifier" ? reader.text(target) : "";
      if (text === "super") return draft("super", reader.scope.self);
      const result = reader.call(reader.read(target), listed?.children[0]);
      return text === "cast" ? copied(given[0] ?? UNKNOWN) : result;
    },
    subscript: (reader, node) => {
      const [outer, first] = node.children;
      const value = applied(reader, outer, reader.readRest(node, outer));
      reader.keyed(value, first);
      // `Base[T]` is a type, and `items[0]` an element.
      return /(^|\.)_?[A-Z][A-Z\d_]*[a-z]\w*$/.test(reader.text(outer)) || value.op === "list"
        ? value
        : elementOf(value);
    },
    "assignment named_expression": (reader, node) => {
      const type = child(node, "type");
      const [declared, value] = [reader.read(type), reader.read(child(node, "right") ?? child(node, "value"))];
      const isAlias = reader.text(type).endsWith("TypeAlias");
      assign(reader, node.children[0], type && !isAlias ? copied(declared) : value, node.end);
      return value;
    },
    as_pattern: (reader, node) =>
      void assign(reader, child(node, "alias"), copied(reader.read(node.children[0])), node.end),
    "for_statement for_in_clause": (reader, node) => {
      const [target, list] = [child(node, "left"), child(node, "right")];
      assign(reader, target, elementOf(reader.read(list)), list?.end ?? 0);
      return void reader.readRest(node, target, list);
    },
    "list_comprehension set_comprehension dictionary_comprehension generator_expression": (reader, node) =>
      reader.inScope({}, () => listOf(reader.readRest(node)[0] ?? UNKNOWN)),
  },
};
