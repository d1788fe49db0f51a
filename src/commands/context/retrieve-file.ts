// Retrieves from one file, and guards against line numbers that the file has outgrown.
import { type Index, type IndexedFile, PATH_ONLY_REASONS } from "../../index/model.ts";
import type { Outlines } from "../../index/outlines.ts";
import type { LineRange } from "../../pack/file-section.ts";
import { sendLines } from "../../pack/follow-up.ts";
import { quoteName } from "../../pack/markdown.ts";
import { codePage, type Page, summaryPage } from "../../pack/pages.ts";
import type { SavedPack } from "../../pack/saved-pack.ts";
import {
  clipped,
  joined,
  methodsOfReceiver,
  qualifiedName,
  skeletonLines,
  symbolLines,
  symbolsAt,
  symbolsNamed,
} from "../../pack/views.ts";
import { type CutFile, cutFile } from "../../rank/spans.ts";
import { Refusal } from "../../repo/errors.ts";
import { redact } from "../../repo/redact.ts";
import { counted } from "../../repo/text.ts";
import { commandLine } from "../command-line.ts";
import type { Context } from "../operation.ts";
import { type FileHandle, handleText } from "./handles.ts";

export type View = "as_stored" | "full" | "skeleton" | "symbols" | "summary";

export interface Retrieval {
  context: Context;
  index: Index;
  outlines: Outlines;
  pack?: SavedPack;
  mode: View;
  allowStale: boolean;
  maxChars: number;
  /** As `--thread` gave it. */
  thread?: string;
}

export interface Block {
  path: string;
  ranges: LineRange[];
  total_lines: number;
  /** The file has changed since the pack gave line numbers for it. The text is always the file's as it is now. */
  stale: boolean;
  text: string;
  /** Present when the text stops at the limit. */
  rest?: { handle: string; command: string };
}

const MOST_HINTED_SYMBOLS = 8;

function command({ context, thread }: Retrieval, handles: FileHandle[], ...flags: string[]): string {
  return commandLine(["retrieve", ...handles.map((handle) => handleText(context, handle)), ...flags], { thread });
}

/** The hash that the file had when the pack gave line numbers for it, if it has another now. */
function outgrownHash({ pack }: Retrieval, { path, hash }: IndexedFile): string | undefined {
  const source =
    pack?.records?.find((record) => record.path === path && record.kind === "selected") ??
    pack?.citations?.find((citation) => citation.path === path);
  return source?.source_hash === hash ? undefined : source?.source_hash;
}

/** The outline of the old text is usually still cached, and tells which symbols those lines were. */
async function staleRefusal(retrieval: Retrieval, handle: FileHandle, oldHash: string): Promise<Refusal> {
  const { file, lines = [] } = handle;
  const before = retrieval.outlines.cached({ ...file, hash: oldHash }) ?? { symbols: [], imports: [] };
  const [now] = await retrieval.outlines.of([file]);
  const found = lines.map((range) => symbolsAt(before, range));
  const names = [...new Set(found.flat().map((symbol) => qualifiedName(before, symbol)))];
  const canFollow =
    found.every((symbols) => symbols.length > 0) &&
    names.length <= MOST_HINTED_SYMBOLS &&
    names.every((name) => symbolsNamed(now!, name).length > 0);
  const symbols = names.map((symbol) => ({ file, symbol }));
  const view = ["skeleton", "summary"].includes(retrieval.mode) ? ["--mode", retrieval.mode] : undefined;
  const wanted = canFollow
    ? `For the symbols that were there: ${command(retrieval, symbols, ...(view ?? []))}`
    : `For the file as it is now: ${command(retrieval, [{ file }], ...(view ?? ["--mode", "full"]))}`;
  return new Refusal(
    `${file.path} has changed since the pack, so its line numbers may have moved`,
    `${wanted}\nIf your line numbers are current, add --allow-stale.`,
  );
}

function scopeOf(retrieval: Retrieval, source: CutFile, { lines, symbol }: FileHandle): LineRange[] {
  const { file, lines: text, outline } = source;
  const summary = command(retrieval, [{ file }], "--mode", "summary");
  if (symbol !== undefined) {
    const symbols = [...symbolsNamed(outline, symbol), ...methodsOfReceiver(source, symbol)];
    if (symbols.length > 0) return joined(symbols.map(({ start, end }) => [start, end]));
    throw new Refusal(`${file.path} has no symbol ${JSON.stringify(symbol)}`, `List its symbols with: ${summary}`);
  }
  const scope = clipped(joined(lines ?? [[1, text.count]]), [1, text.count]);
  if (lines && scope.length === 0) {
    throw new Refusal(`${file.path} has only ${counted(text.count, "line")}`, `See what is where with: ${summary}`);
  }
  return scope;
}

function linesOf(mode: View, source: CutFile, scope: LineRange[]): LineRange[] {
  if (mode === "skeleton") return skeletonLines(source, scope);
  return mode === "symbols" ? symbolLines(source, scope) : scope;
}

function pageOf({ mode, maxChars }: Retrieval, source: CutFile, lines: LineRange[], column = 1): Page {
  if (mode === "summary") return summaryPage(source, lines, maxChars);
  if (lines.length > 0) return codePage(source, lines, column, maxChars);
  const note = source.lines.count === 0 ? "empty" : "no symbols here; --mode full shows the text";
  return { text: `## ${quoteName(source.file.path)} (${note})`, ranges: [] };
}

export async function retrieveFile(retrieval: Retrieval, handle: FileHandle): Promise<Block> {
  const { context, index, outlines, mode } = retrieval;
  const { file } = handle;
  if (file.pathOnly) throw new Refusal(`${file.path} is never shown: ${PATH_ONLY_REASONS[file.pathOnly]}`);
  const oldHash = outgrownHash(retrieval, file);
  if (oldHash && handle.lines && !retrieval.allowStale) throw await staleRefusal(retrieval, handle, oldHash);

  const [outline] = await outlines.of([file]);
  // A cut could part a secret from the words that give it away.
  const source = cutFile(file, redact(index.textOf(file)), outline!);
  const scope = scopeOf(retrieval, source, handle);
  const lines = linesOf(mode, source, scope);
  const column = lines[0]?.[0] === handle.lines?.[0]?.[0] ? handle.column : 1;
  const { text, ranges, next } = pageOf(retrieval, source, lines, column);
  const held = context.reader?.held;
  // A page that starts or ends within a line does not show its span whole.
  if (held && (column ?? 1) === 1 && (next?.column ?? 1) === 1) sendLines(held, source, ranges);
  const block = { path: file.path, ranges, total_lines: source.lines.count, stale: oldHash !== undefined, text };
  if (!next) return block;

  const keepsView = mode === "skeleton" || mode === "summary";
  const rest = {
    file,
    lines: clipped(keepsView ? scope : lines, [next.line, source.lines.count]),
    column: next.column,
  };
  const flags = [...(keepsView ? ["--mode", mode] : []), ...(oldHash ? ["--allow-stale"] : [])];
  return { ...block, rest: { handle: handleText(context, rest), command: command(retrieval, [rest], ...flags) } };
}
