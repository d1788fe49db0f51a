// The hunks of one file's unified diff.

/** Lines count from 1. An empty side starts at the line before the gap, as git writes it. */
export interface PatchHunk {
  oldStart: number;
  oldLength: number;
  start: number;
  length: number;
  /** With its header. */
  text: string;
}

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

export function hunksIn(patch: string): PatchHunk[] {
  // Only a line feed starts a header, though a multiline `^` would also match after other line separators.
  return patch
    .replace(/\n$/, "")
    .split(/\n(?=@@ )/)
    .flatMap((text) => {
      const numbers = HEADER.exec(text)?.slice(1);
      if (!numbers) return [];
      const [oldStart, oldLength, start, length] = numbers.map((number) => Number(number ?? 1));
      return { oldStart: oldStart!, oldLength: oldLength!, start: start!, length: length!, text };
    });
}
