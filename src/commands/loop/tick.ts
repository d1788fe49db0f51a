import { lockLoop } from "../../proof/loop/lock.ts";
import { concludePass, saveFiles } from "../../proof/loop/pass.ts";
import { Refusal } from "../../repo/errors.ts";
import { requireTask } from "../../tasks/current.ts";
import type { Context } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";
import type { ThreadInput } from "../tasks/outcome.ts";
import { inspect, type Summary } from "./describe.ts";
import { released } from "./engine.ts";

export { exitCodeOfLoop as exitCode, renderSummary as render } from "./describe.ts";

export async function run(context: Context, input: ThreadInput & { resume?: boolean }): Promise<Summary> {
  using journal = openJournal(context, input);
  requireTask(journal);
  using _lock = lockLoop(context.repo);
  const loop = released(journal, input);
  if (loop.passes.length >= loop.maxPasses) {
    throw new Refusal("the loop has used all its passes", "Make another: agentpack loop create");
  }
  const pass = await concludePass(journal, await context.config(), loop, { tokens: 0, files: [] });
  await saveFiles(journal, loop, pass.number + 1);
  return await inspect(context, input);
}
