// Which symbols and files differ between two versions.
import { sourceText } from "../index/outlines.ts";
import { treeOf } from "../index/project-tree.ts";
import type { Graph } from "./graph.ts";
import type { GraphNode } from "./model.ts";
import type { View } from "./view.ts";

export interface NodeChange {
  node: GraphNode;
  /** What the user names is `given`: it is taken as changed. */
  change: "added" | "modified" | "removed" | "given";
}

type OwnTexts = Map<string, { node: GraphNode; lines: string[] }>;

/** Each node of a file with the lines that are its own, and not those of a symbol inside it. Blank lines do not count. */
function ownTexts(view: View, path: string): OwnTexts {
  const unit = view.unitAt(path);
  if (!unit) return new Map();
  const lines = unit.file.pathOnly ? [unit.file.hash] : sourceText(path, treeOf(view.version).text(path)).split("\n");
  const owners = unit.ownersOfLines(lines.length);
  const outside: string[] = [];
  const texts: OwnTexts = new Map([[path, { node: unit.node, lines: outside }]]);
  const bySymbol = unit.facts.symbols.map(([, , , , line], position) => {
    const node = unit.nodeAt(position);
    const own = texts.getOrInsert(node.id, { node, lines: [] }).lines;
    // Its first line counts even where another symbol shares it.
    own.push(lines[line - 1]!);
    return own;
  });
  lines.forEach((line, at) => {
    if (line.trim() !== "") (owners[at] === -1 ? outside : bySymbol[owners[at]!]!).push(line);
  });
  return texts;
}

/**
 * In the order of `paths`. A file is `modified` itself only if lines outside its symbols are. Without `before`,
 * everything is `added`.
 */
export async function changedNodes(before: Graph | undefined, after: Graph, paths: string[]): Promise<NodeChange[]> {
  const read = (graph: Graph): Promise<OwnTexts[]> => graph.ask((view) => paths.map((path) => ownTexts(view, path)));
  const [old, now] = [before && (await read(before)), await read(after)];
  return paths.flatMap((_, at): NodeChange[] => {
    const [was, is] = [old?.[at] ?? (new Map() as OwnTexts), now[at]!];
    const differing = [...is].filter(([id, { lines }]) => !Bun.deepEquals(was.get(id)?.lines, lines));
    return [
      ...differing.map(([id, { node }]): NodeChange => ({ node, change: was.has(id) ? "modified" : "added" })),
      ...[...was].filter(([id]) => !is.has(id)).map(([, { node }]): NodeChange => ({ node, change: "removed" })),
    ];
  });
}
