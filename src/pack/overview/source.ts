import { lineAt } from "../../index/chunks.ts";
import type { IndexedFile } from "../../index/model.ts";

/** The lines that a statement rests on, counted from 1 and both included. */
export interface Source {
  path: string;
  start: number;
  end: number;
}

/** The line of `text` that holds `offset`; the first line if `offset` is -1. */
export function sourceAt({ path }: IndexedFile, text: string, offset: number): Source {
  const line = lineAt(text, offset);
  return { path, start: line, end: line };
}
