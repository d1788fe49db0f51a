// The text that is indexed and shown for a file. Light: nothing here loads a parser.
import { syntaxOf } from "./languages.ts";

export interface Cell {
  isCode: boolean;
  /** As shown, beginning with the `# %%` line. */
  lines: string[];
}

interface Notebook {
  /** The kernel's, in lower case. */
  language: string;
  cells: Cell[];
}

interface StoredCell {
  cell_type?: unknown;
  source?: unknown;
  /** What format 3 calls the source of a code cell. */
  input?: unknown;
}

const EMBEDDED_DATA = /[A-Za-z\d+/]{200,}=*/g;

function shownCell(cell: StoredCell | null): Cell {
  const source = [cell?.source ?? cell?.input ?? []].flat().join("").trimEnd();
  const lines = source === "" ? [] : source.split(/\r?\n/);
  if (cell?.cell_type === "code") return { isCode: true, lines: ["# %%", ...lines] };
  const marker = cell?.cell_type === "raw" ? "# %% [raw]" : "# %% [markdown]";
  return { isCode: false, lines: [marker, ...lines.map((line) => `# ${line.replace(EMBEDDED_DATA, "…")}`.trimEnd())] };
}

/** Undefined if `text` is no notebook, as in the middle of a merge. */
export function readNotebook(text: string): Notebook | undefined {
  try {
    const { cells, worksheets, metadata } = JSON.parse(text);
    const language = metadata?.kernelspec?.language ?? metadata?.language_info?.name ?? "python";
    return { language: String(language).toLowerCase(), cells: (cells ?? worksheets[0].cells).map(shownCell) };
  } catch {
    return undefined;
  }
}

/** For a notebook, its cell sources in `# %%` form with an empty line between cells. For any other file, `text`. */
export function sourceText(path: string, text: string): string {
  if (syntaxOf(path) !== "notebook") return text;
  const cells = readNotebook(text)?.cells;
  return cells ? cells.map(({ lines }) => `${lines.join("\n")}\n`).join("\n") : text.replace(EMBEDDED_DATA, "…");
}
