// For a file that will be edited: the signals that say where, and those that need no task.
import { isCallable } from "../index/outlines.ts";
import type { CutFile } from "./spans.ts";

export const SPAN_SIGNALS = [
  "size",
  "text",
  "textRank",
  "conditions",
  "justWritten",
  "written",
  "opening",
  "titleText",
  "rarestTerm",
  "besideMatch",
  "symbolText",
  "name",
  "mentioned",
  "parentName",
  "parentMentioned",
  "pointedAt",
  "quoted",
  "imports",
  "first",
  "comments",
  "callable",
  "inTestText",
  "inTestLast",
  "inTestImports",
] as const;

export type SpanColumns = Record<(typeof SPAN_SIGNALS)[number], Float32Array>;

export const COMMENT_LINE = /^[ \t]*(?:\/\/|\/?\*|# ).*|"""[^"]*"""/gm;

export function emptySpanColumns({ spans }: CutFile): SpanColumns {
  return Object.fromEntries(SPAN_SIGNALS.map((name) => [name, new Float32Array(spans.length)])) as SpanColumns;
}

export function addShape({ file, lines, outline, spans }: CutFile, columns: SpanColumns): void {
  for (const [at, { start, end, declares, within }] of spans.entries()) {
    const body = lines.slice(start, end);
    columns.size[at] = Math.log1p(body.length / 100);
    columns.imports[at] = Number(!within && outline.imports.some((each) => each.start <= end && each.end >= start));
    columns.opening[at] = Number(within?.start === start);
    columns.first[at] = Number(at === 0);
    columns.comments[at] = 1 - (body.replace(COMMENT_LINE, "").length + 1) / (body.length + 1);
    columns.callable[at] = Number(declares.some(isCallable) || (within !== undefined && isCallable(within)));
  }
  if (file.kind !== "test") return;
  columns.inTestImports.set(columns.imports);
  columns.inTestLast[spans.length - 1] = 1;
}
