// For a file that will be edited: the signals that say where.

import type { Index } from "../index/model.ts";
import type { OutlineSymbol } from "../index/outlines.ts";
import { isCallable } from "../index/outlines.ts";
import { exactTerm, filterFor, scanTerms, termsOf } from "../index/terms.ts";
import { rarity, saturated, scaleToBest } from "./bm25.ts";
import { addLineHistory } from "./line-history.ts";
import type { NameMention, QueryTerm } from "./query.ts";
import type { Ranking } from "./rank.ts";
import { ancestry, type CutFile, type Span } from "./spans.ts";

export const SPAN_SIGNALS = [
  "size",
  "text",
  "textRank",
  "conditions",
  "justWritten",
  "written",
  "opening",
  "declarations",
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
  "usedByBest",
  "imports",
  "first",
  "last",
  "comments",
  "branches",
  "callable",
  "constructs",
  "inTestText",
  "inTestLast",
  "inTestImports",
] as const;

export type SpanColumns = Record<(typeof SPAN_SIGNALS)[number], Float32Array>;

const AVERAGE_SPAN_CHARS = 700;
// A file's best match counts in full only from this strength on.
const WEAK_TEXT_MATCH = 30;
const WEAK_NAME_MATCH = 15;
const MIN_QUOTED_LINE_CHARS = 18;
const MAX_QUOTED_LINES = 60;
const COMMENT_LINE = /^[ \t]*(?:\/\/|\/?\*|# ).*|"""[^"]*"""/gm;
const BRANCH = /\b(?:if|else|elif|for|while|case|catch|except|unless|return)\b/g;
const CONDITION = /\b(?:if|elif|elsif|unless|case|when|while)\b.*/g;
const CONSTRUCTOR = /^(__init__|__new__|constructor|initialize|__construct|new|New\w*)$/;

/** The parts of the task that spans are compared with, prepared once for all files. */
export class SpanMatcher {
  private readonly terms: Map<number, QueryTerm>;
  private readonly names: Map<number, NameMention>;
  private readonly filter: Uint8Array;
  private readonly quotes: string[];

  constructor(
    private readonly index: Index,
    private readonly ranking: Ranking,
  ) {
    const { query, importance } = ranking;
    this.terms = new Map(query.terms.filter(({ term }) => importance.has(term)).map((term) => [term.term, term]));
    this.filter = filterFor([...this.terms.values()].map(({ word }) => word));
    this.names = new Map(query.names.map((name) => [name.exact, name]));
    const codeLines = query.text
      .split("\n")
      .map((line) => line.replace(/^[\s>+-]*(\d+ +)?/, "").trim())
      .filter((line) => line.length >= MIN_QUOTED_LINE_CHARS && line.length < 160 && /[=(]/.test(line));
    this.quotes = [...new Set([...query.phrases, ...codeLines])].slice(0, MAX_QUOTED_LINES);
  }

  columnsOf(cut: CutFile): SpanColumns {
    const entries = SPAN_SIGNALS.map((name) => [name, new Float32Array(cut.spans.length)]);
    const columns = Object.fromEntries(entries) as SpanColumns;
    this.addText(cut, columns);
    this.addNames(cut, columns);
    this.addPointers(cut, columns);
    addLineHistory(this.index, cut, columns);
    addSurroundings(cut, columns);
    addShape(cut, columns);
    return columns;
  }

  private addText({ lines, spans }: CutFile, columns: SpanColumns): void {
    const counts = new Map<QueryTerm, Uint16Array>();
    let current = 0;
    const count = (term: number): void => {
      const wanted = this.terms.get(term);
      if (wanted) counts.getOrInsertComputed(wanted, () => new Uint16Array(spans.length))[current]!++;
    };
    for (; current < spans.length; current++) {
      scanTerms(
        lines.text,
        count,
        lines.offsetOf(spans[current]!.start),
        lines.offsetOf(spans[current]!.end + 1),
        this.filter,
      );
    }
    const worths = new Map<number, number>();
    for (const [{ term, inTitle }, bySpan] of counts) {
      const holders = bySpan.reduce((sum, each) => sum + Math.min(each, 1), 0);
      const worth = this.ranking.importance.get(term)! * rarity(holders, spans.length);
      worths.set(term, worth);
      for (let at = 0; at < spans.length; at++) {
        if (bySpan[at] === 0) continue;
        const points =
          worth * saturated(bySpan[at]!, lines.charsIn(spans[at]!.start, spans[at]!.end) / AVERAGE_SPAN_CHARS, 0.4);
        columns.text[at]! += points;
        columns.rarestTerm[at] = Math.max(columns.rarestTerm[at]!, worth);
        if (inTitle) columns.titleText[at]! += points;
      }
    }
    for (const [at, { start, end }] of spans.entries()) {
      if (columns.text[at] === 0) continue;
      const conditions = lines.slice(start, end).replace(COMMENT_LINE, "").match(CONDITION) ?? [];
      for (const term of new Set(termsOf(conditions.join("\n"), this.filter)))
        columns.conditions[at]! += worths.get(term) ?? 0;
    }
    for (const column of [columns.text, columns.titleText, columns.rarestTerm, columns.conditions])
      scaleToBest(column, WEAK_TEXT_MATCH);
  }

  /** The importance of the name's words that the task has. */
  private nameMatch({ name }: OutlineSymbol): number {
    return termsOf(name, this.filter).reduce((sum, term) => sum + (this.ranking.importance.get(term) ?? 0), 0);
  }

  private addNames({ outline, spans }: CutFile, columns: SpanColumns): void {
    const matches = new Map(outline.symbols.map((symbol) => [symbol, this.nameMatch(symbol)]));
    const mentionOf = ({ name }: OutlineSymbol): NameMention | undefined => this.names.get(exactTerm(name));
    const strength = (mention?: NameMention): number => (mention ? 0.4 + 0.6 * Number(mention.asCode) : 0);
    const raise = (column: Float32Array, at: number, value: number): void => {
      column[at] = Math.max(column[at]!, value);
    };
    for (const [at, span] of spans.entries()) {
      const chain = ancestry(outline, span.within);
      const own = [...span.declares, ...chain.filter(isCallable)];
      for (const symbol of own) {
        raise(columns.name, at, matches.get(symbol)!);
        raise(columns.mentioned, at, strength(mentionOf(symbol)));
      }
      for (const symbol of [...chain, ...span.declares].filter((each) => !isCallable(each))) {
        raise(columns.parentName, at, matches.get(symbol)!);
        raise(columns.parentMentioned, at, strength(mentionOf(symbol)) * (mentionOf(symbol)?.inTitle ? 1 : 0.5));
      }
    }
    scaleToBest(columns.name, WEAK_NAME_MATCH);
    scaleToBest(columns.parentName, WEAK_NAME_MATCH);
  }

  private addPointers({ file, lines, spans }: CutFile, columns: SpanColumns): void {
    for (const line of this.ranking.pointedLines.get(file.id) ?? []) {
      for (const [at, { start, end }] of spans.entries()) {
        // The reporter's version of the file may differ from this one by some lines.
        const distance = Math.max(0, start - line, line - end);
        columns.pointedAt[at] = Math.max(columns.pointedAt[at]!, Math.exp(-distance / 15));
      }
    }
    for (const quote of this.quotes) {
      if (!lines.text.includes(quote)) continue;
      const holders = [...spans.keys()].filter((at) => lines.slice(spans[at]!.start, spans[at]!.end).includes(quote));
      for (const at of holders) columns.quoted[at] = Math.min(1, columns.quoted[at]! + 0.7 / holders.length);
    }
  }
}

function namesOf({ declares, within }: Span): string[] {
  const symbols = within && isCallable(within) ? [within, ...declares] : declares;
  return symbols.map(({ name }) => name).filter((name) => name.length > 3);
}

function addSurroundings({ lines, spans }: CutFile, columns: SpanColumns): void {
  const { text, mentioned } = columns;
  const bestWithin = new Map<OutlineSymbol | undefined, number>();
  for (const [at, { within }] of spans.entries())
    bestWithin.set(within, Math.max(bestWithin.get(within) ?? 0, text[at]!));
  const strength = (at: number): number => text[at]! + mentioned[at]! / 2;
  const best = [...spans.keys()].sort((a, b) => strength(b) - strength(a)).slice(0, 3);
  const descending = text.toSorted().reverse();
  const bodies = spans.map(({ start, end }) => lines.slice(start, end));
  for (const [at, span] of spans.entries()) {
    columns.textRank[at] = -Math.log1p(descending.indexOf(text[at]!)) / 3;
    columns.besideMatch[at] = Math.max(text[at - 1] ?? 0, text[at + 1] ?? 0);
    columns.symbolText[at] = span.within && isCallable(span.within) ? bestWithin.get(span.within)! : text[at]!;
    for (const other of best) {
      if (other === at || (span.within && span.within === spans[other]!.within && isCallable(span.within))) continue;
      if (namesOf(span).some((name) => bodies[other]!.includes(name))) columns.usedByBest[at] ||= strength(other);
    }
  }
}

function addShape({ file, lines, outline, spans }: CutFile, columns: SpanColumns): void {
  for (const [at, { start, end, declares, within }] of spans.entries()) {
    const body = lines.slice(start, end);
    const symbols = within ? [within, ...declares] : declares;
    columns.size[at] = Math.log1p(body.length / 100);
    columns.imports[at] = Number(!within && outline.imports.some((each) => each.start <= end && each.end >= start));
    columns.opening[at] = Number(within?.start === start);
    columns.declarations[at] = Math.log1p(declares.length) / 2;
    columns.first[at] = Number(at === 0);
    columns.last[at] = Number(at === spans.length - 1);
    columns.comments[at] = (body.match(COMMENT_LINE) ?? []).join("").length / (body.length + 1);
    columns.branches[at] = Math.log1p(body.match(BRANCH)?.length ?? 0) / 2;
    columns.callable[at] = Number(symbols.some(isCallable));
    columns.constructs[at] = Number(symbols.some(({ name }) => CONSTRUCTOR.test(name)));
    if (file.kind !== "test") continue;
    columns.inTestText[at] = columns.text[at]!;
    columns.inTestLast[at] = columns.last[at]!;
    columns.inTestImports[at] = columns.imports[at]!;
  }
}
