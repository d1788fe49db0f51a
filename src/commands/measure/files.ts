import { redact } from "../../repo/redact.ts";
import { type Repository, STATE_FOLDER } from "../../repo/repository.ts";
import { readState, writeState } from "../../repo/state.ts";
import { TABLES_LIMIT, type TextFile } from "../../repo/toml-tables.ts";
import { PLAIN_STYLE } from "../call.ts";
import type { Context, Style } from "../operation.ts";
import { readGivenText } from "../user-path.ts";

export async function readGivenFile(context: Context, path: string): Promise<TextFile> {
  return { text: await readGivenText(context, path, TABLES_LIMIT), path };
}

/** The `given` file, or else the state folder's `name`, which is empty if it is missing. */
export async function readOwnFile(context: Context, name: string, given: string | undefined): Promise<TextFile> {
  if (given !== undefined) return readGivenFile(context, given);
  return { text: readState(context.repo, name, TABLES_LIMIT) ?? "", path: `${STATE_FOLDER}/${name}` };
}

/** Saves a command's text as Markdown in the state folder, and returns its path. */
export function writeReport(repo: Repository, name: string, title: string, render: (style: Style) => string): string {
  const text = render({ ...PLAIN_STYLE, bold: (heading) => `## ${heading}\n` });
  writeState(repo, name, redact(`# ${title}\n\n${text}\n`));
  return `${STATE_FOLDER}/${name}`;
}
