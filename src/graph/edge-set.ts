import { type Confidence, type Edge, type EdgeType, type GraphNode, isAtLeast } from "./model.ts";

/** The edges whose evidence is in one file. An edge keeps the lines of its best evidence only. */
export class EdgeSet {
  readonly #edges = new Map<string, Edge>();
  readonly #furtherLines = new Map<Edge, number[][]>();

  constructor(private readonly path: string) {}

  add(source: GraphNode, type: EdgeType, target: GraphNode, confidence: Confidence, lines: number[]): void {
    const key = `${source.id}\0${type}\0${target.id}`;
    const known = this.#edges.get(key);
    if (known?.confidence === confidence) this.#furtherLines.getOrInsert(known, []).push(lines);
    else if (!known || isAtLeast(confidence, known.confidence)) {
      this.#edges.set(key, { type, source, target, confidence, path: this.path, lines });
    }
  }

  list(): Edge[] {
    for (const [edge, further] of this.#furtherLines)
      edge.lines = [...new Set(edge.lines.concat(further.flat()))].sort((a, b) => a - b);
    return [...this.#edges.values()];
  }
}
