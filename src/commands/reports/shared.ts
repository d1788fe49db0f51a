import { type Dossier, dossierOf } from "../../proof/report/dossier.ts";
import { Refusal } from "../../repo/errors.ts";
import { redactedJson } from "../../repo/redact.ts";
import { pathHider } from "../local-paths.ts";
import type { Context } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";
import type { ThreadInput } from "../tasks/outcome.ts";
import { readGivenText } from "../user-path.ts";

export interface Sharing {
  redact_paths?: boolean;
}

/** Masks secrets and paths before they are escaped, which would disguise them, or written to a file. */
export function shareable<Data>(context: Context, input: Sharing, data: Data): Data {
  const masked = JSON.parse(redactedJson(data));
  return (input.redact_paths ? pathHider(context).data(masked) : masked) as Data;
}

export async function shareableDossier(context: Context, input: Sharing & ThreadInput): Promise<Dossier> {
  using journal = openJournal(context, input);
  return shareable(context, input, await dossierOf(journal, await context.config()));
}

export async function readJsonFile(context: Context, typed: string): Promise<unknown> {
  const text = await readGivenText(context, typed);
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal(`${typed} is ${text.trim() === "" ? "empty" : "not JSON"}`);
  }
}
