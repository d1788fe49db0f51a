import { clockTime, duration, median } from "../../measure/numbers.ts";
import { type PackRun, packRuns } from "../../measure/pack-history.ts";
import { oneLine } from "../../pack/markdown.ts";
import { clearEvents } from "../../repo/events.ts";
import { PHASES } from "../../repo/stopwatch.ts";
import { counted, withThousands } from "../../repo/text.ts";
import type { Journal } from "../../tasks/journal/journal.ts";
import { rewriteJournal } from "../../tasks/journal/rewrite.ts";
import { columns, paragraphs } from "../layout.ts";
import type { Context, Style } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";

type Output = { runs: PackRun[] } | { cleared: number };

const FEWEST_FOR_TREND = 6;

/** A thread's newest pack tells other threads which files it is working on, so that one loses only its figures. */
function clearPacks(journal: Journal): number {
  const count = journal.view.records({ types: ["pack"], local: true }).filter(({ data }) => data.phases).length;
  if (count === 0) return 0;
  rewriteJournal(journal, (view) => {
    const needed = new Set(view.threads().map(({ pack }) => pack));
    const { kept = [], dropped = [] } = Object.groupBy(view.records({ types: ["pack"], local: true }), ({ id }) =>
      needed.has(id) ? "kept" : "dropped",
    );
    return {
      drop: new Set(dropped.map(({ id }) => id)),
      replace: new Map(kept.map(({ id, data: { phases, sizes, views, ...footprint } }) => [id, footprint])),
    };
  });
  return count;
}

export async function run(context: Context, { last, clear }: { last: number; clear: boolean }): Promise<Output> {
  using journal = openJournal(context);
  if (!clear) return { runs: packRuns(journal.view, last) };
  clearEvents(context.repo);
  return { cleared: clearPacks(journal) };
}

function medians(runs: PackRun[]): string {
  const of = (name: "tokens" | "milliseconds"): number => median(runs.map((each) => each[name]));
  return `${counted(of("tokens"), "token")} in ${duration(of("milliseconds"))}`;
}

export function render(output: Output, style: Style): string {
  if ("cleared" in output) return `Forgot the statistics of ${counted(output.cleared, "pack")}.`;
  const { runs } = output;
  if (runs.length === 0) return 'No pack has been recorded. Make one: agentpack pack --task "TEXT"';
  const rows = runs.map(({ time, mode = "", files, tokens, phases, milliseconds, task = "" }) => [
    clockTime(time),
    mode,
    String(files.length),
    withThousands(tokens),
    ...PHASES.map((phase) => duration(phases[phase])),
    style.bold(duration(milliseconds)),
    oneLine(task, 40),
  ]);
  const half = runs.length >> 1;
  return paragraphs(
    columns([["UTC", "mode", "files", "tokens", ...PHASES, "total", "task"].map(style.dim), ...rows], ""),
    runs.length < FEWEST_FOR_TREND
      ? `Median: ${medians(runs)}.`
      : `Median: ${medians(runs.slice(0, half))} for the earlier half, ${medians(runs.slice(half))} for the later.`,
  );
}
