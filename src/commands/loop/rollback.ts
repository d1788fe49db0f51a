import { quoteName } from "../../pack/markdown.ts";
import { type Loop, recordEvent, requireLoop } from "../../proof/loop/history.ts";
import { lockLoop } from "../../proof/loop/lock.ts";
import { rememberDeadEnd } from "../../proof/loop/pass.ts";
import { planRestoration, restore, takeSnapshot } from "../../proof/loop/snapshot.ts";
import { Refusal, UsageError } from "../../repo/errors.ts";
import { readHead } from "../../repo/head.ts";
import { counted } from "../../repo/text.ts";
import { focusOf } from "../../tasks/current.ts";
import type { Journal } from "../../tasks/journal/journal.ts";
import { isType, shortId } from "../../tasks/records.ts";
import { columns, paragraphs } from "../layout.ts";
import type { Context, Style } from "../operation.ts";
import { namedFiles } from "../records/describe.ts";
import { openJournal } from "../tasks/open-journal.ts";
import type { ThreadInput } from "../tasks/outcome.ts";

interface Input extends ThreadInput {
  iteration?: number;
  undo?: string;
  dry_run?: boolean;
}

interface Output {
  /** The pass before which the files now stand; absent for an undo. */
  iteration?: number;
  files: { path: string; action: "restore" | "delete" }[];
  left_alone: string[];
  /** Commits were made since, and stay. */
  head_moved: boolean;
  /** Absent if nothing was changed. */
  undo_command?: string;
}

interface Target {
  loop: Loop;
  payload: string;
  number?: number;
}

const MOST_LISTED = 30;

function beforePass(journal: Journal, iteration: number | undefined): Target {
  const loop = requireLoop(journal);
  const saved = [...loop.snapshots.keys()];
  // A pass that was killed has a snapshot and no result. A tick saves the files for a pass that has not begun.
  const last = loop.runner && loop.passes.at(-1)?.runner ? Math.max(...saved) : Math.max(1, loop.passes.length);
  const number = iteration ?? last;
  const payload = loop.snapshots.get(number);
  if (payload) return { loop, payload, number };
  throw new Refusal(`no files were saved before pass ${number}`, `There are some for: ${saved.join(", ") || "none"}`);
}

function beforeRollback(journal: Journal, id: string): Target {
  const record = id ? journal.view.record(id) : undefined;
  if (!record?.local || !isType(record, "loop") || record.data.event !== "rollback") {
    throw new Refusal(`no rollback has the id ${id}`, "List them: agentpack replay --all --type loop");
  }
  if (record.worktree !== journal.places.worktree) throw new Refusal(`rollback ${id} was made in another worktree`);
  return { loop: requireLoop(journal, record.data.loop), payload: record.data.payload };
}

export async function run(context: Context, input: Input): Promise<Output> {
  const { iteration, undo, dry_run } = input;
  if (undo !== undefined && iteration) throw new UsageError("give --iteration or --undo, not both");
  using journal = openJournal(context, input);
  const { loop, payload, number } = undo === undefined ? beforePass(journal, iteration) : beforeRollback(journal, undo);
  using _lock = lockLoop(context.repo);
  const plan = await planRestoration(journal, payload);
  const output: Output = {
    iteration: number,
    files: plan.files.map(({ path, content }) => ({ path, action: content === undefined ? "delete" : "restore" })),
    left_alone: plan.leftAlone,
    head_moved: plan.head !== readHead(context.repo).commit,
  };
  if (dry_run || plan.files.length === 0) return output;

  const paths = plan.files.map(({ path }) => path);
  const saved = { payload: await takeSnapshot(journal, paths), files: paths.slice(0, MOST_LISTED) };
  const { id } = recordEvent(journal, loop.taskId, { event: "rollback", loop: loop.id, number, ...saved });
  restore(context.repo, plan);
  if (number && focusOf(journal).task?.id === loop.taskId) {
    for (const pass of loop.passes.slice(number - 1)) rememberDeadEnd(journal, pass);
  }
  return { ...output, undo_command: `agentpack loop-rollback --undo ${shortId(id)}` };
}

export function render(output: Output, style: Style, { dry_run }: Input): string {
  const { iteration, files, left_alone, head_moved, undo_command } = output;
  const moment = iteration ? `before pass ${iteration}` : "before that rollback";
  const rows = files.slice(0, MOST_LISTED).map(({ action, path }) => [action, quoteName(path)]);
  const more = files.length > MOST_LISTED ? `\n  and ${files.length - MOST_LISTED} more` : "";
  const lead = `${dry_run ? "Would put" : "Put"} ${counted(files.length, "file")} back as ${moment}:`;
  return paragraphs(
    files.length > 0 ? `${lead}\n${columns(rows)}${more}` : `Nothing to put back as ${moment}.`,
    left_alone.length > 0 &&
      `Left alone, in a nested repository or named in another encoding: ${namedFiles(left_alone)}`,
    head_moved && "HEAD has moved since. Commits stay as they are.",
    undo_command && `What this discarded is saved. To get it back: ${style.bold(undo_command)}`,
  );
}
