import { quoteName } from "../../pack/markdown.ts";
import { requireTask } from "../../tasks/current.ts";
import { type Collected, collect } from "../../tasks/handoff/collect.ts";
import { withId } from "../../tasks/handoff/format.ts";
import { completedReport } from "../../tasks/handoff/report.ts";
import { checkBundle } from "../../tasks/handoff/validate.ts";
import { repositoryName } from "../../tasks/origin.ts";
import { paragraphs } from "../layout.ts";
import type { Context } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";
import { repoPathOf } from "../user-path.ts";
import { type Contents, contentsOf, countsOf, omissionsOf } from "./describe.ts";
import { type Exported, writeBundle } from "./files.ts";

export interface Input {
  id?: string;
  output: string;
  source?: string[];
  thread?: string;
}

export interface Output extends Exported, Pick<Collected, "omitted"> {
  bundle: Contents;
}

export async function run(context: Context, input: Input): Promise<Output> {
  const repository = await repositoryName(context.repo);
  using journal = openJournal(context, input);
  const task = requireTask(journal, input.id);
  const about = { report: completedReport(journal.view, task), repository };
  const sources = input.source?.map((path) => repoPathOf(context, path));
  const { content, omitted } = collect(journal, task, about, { sources, touched: task.changedFiles });
  const bundle = withId(content);
  checkBundle(bundle, 0);
  return { ...writeBundle(context, input.output, bundle), bundle: contentsOf(bundle), omitted };
}

export function render({ file, bundle, omitted }: Output): string {
  return paragraphs(`Wrote ${quoteName(file)}: ${countsOf(bundle)}.`, omissionsOf(omitted));
}
