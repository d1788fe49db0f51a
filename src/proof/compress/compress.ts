// Shrinks a command's output to what a reader needs.
import { redact } from "../../repo/redact.ts";
import type { OutputKind } from "./kinds.ts";
import { compressDiff, compressListing, compressSearch, LISTED_PATH, TREE_BRANCH } from "./lists.ts";
import { compressLog } from "./log.ts";

export interface Compressed {
  kind: OutputKind;
  text: string;
}

const MAX_LINE_CHARS = 400;
const SOFT_LINE_LIMIT = 120;
const DIAGNOSTIC = /\b(error|warning|fatal|failed)\b|^\S+:\d+:\d+: /i;

/** What a terminal would show: no colour codes, and only the last state of a progress line. */
function visibleLines(output: string): string[] {
  const lines = redact(Bun.stripANSI(output)).trimEnd().split("\n");
  return lines.map((raw) => {
    const line = raw.trimEnd().split("\r").at(-1)!;
    const half = MAX_LINE_CHARS / 2;
    return line.length > MAX_LINE_CHARS ? `${line.slice(0, half)} … ${line.slice(-half)}`.toWellFormed() : line;
  });
}

/** A compiler's errors look like search results, and must never be cut like them: in doubt, it is a log. */
function detectKind(lines: string[]): OutputKind {
  const share = (pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length / lines.length;
  if (/^(diff |commit [\da-f]{7}|--- (?!FAIL|PASS|SKIP))/.test(lines[0]!) && share(/^@@+ |^diff --git /) > 0)
    return "diff";
  if (share(/\berror TS\d+/) > 0) return "tsc";
  if (share(/^Test Suites: /) > 0) return "jest";
  if (share(/^ Test Files {2}/) > 0) return "vitest";
  // A file may be called error.ts.
  if (lines.some((line) => DIAGNOSTIC.test(line) && /[\s:]/.test(line) && !TREE_BRANCH.test(line))) return "generic";
  if (share(TREE_BRANCH) > 0.8 || share(LISTED_PATH) > 0.9) return "listing";
  return "generic";
}

export function compressOutput(
  output: string,
  given: OutputKind | "auto" = "auto",
  maxLines = SOFT_LINE_LIMIT,
): Compressed {
  const lines = visibleLines(output);
  const kind = given === "auto" ? detectKind(lines) : given;
  const compressed = (): string[] => {
    if (kind === "diff") return compressDiff(lines, maxLines);
    if (kind === "search") return compressSearch(lines, maxLines);
    return kind === "listing" ? compressListing(lines, maxLines) : compressLog(lines, kind, maxLines);
  };
  return { kind, text: compressed().join("\n").trim() };
}
