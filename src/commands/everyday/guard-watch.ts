// `guard --watch`: judges again whenever the files or the task change, and speaks only when the answer does.

import { existsSync } from "node:fs";
import { describeFailure, Refusal } from "../../repo/errors.ts";
import { STOP_REQUESTS } from "../../repo/signals.ts";
import { sessionOf } from "../../tasks/session.ts";
import { createContext } from "../call.ts";
import { DEBOUNCE_SECONDS, Debouncer } from "../context/debounce.ts";
import { FolderWatch } from "../context/folder-watch.ts";
import type { Context } from "../operation.ts";
import { withIndex } from "../with-index.ts";

// Not every change raises an event.
const CHECK_INTERVAL_MS = 5000;

/** Runs until a signal, and gives the last answer. Only a failure of the first round ends it early. */
export async function watchGuard<Output>(
  context: Context,
  thread: string | undefined,
  judge: (round: Context) => Promise<Output>,
  wordsOf: (output: Output) => string,
): Promise<Output> {
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  const changes = new Debouncer(DEBOUNCE_SECONDS * 1000, stopper.signal);
  using folders = new FolderWatch(context.repo, sessionOf(context.env, thread).thread, () => changes.noteChange());
  let said: string | undefined;
  const say = (output: unknown, text: string): void => {
    if (text !== said && !stopper.signal.aborted) context.emit(output, `${text}\n`);
    said = text;
  };
  const round = async (): Promise<Output> => {
    // A context remembers its config.
    const fresh = createContext(context);
    await withIndex(fresh, async (index) => folders.follow(index));
    const output = await judge(fresh);
    say(output, wordsOf(output));
    return output;
  };
  for (const signal of STOP_REQUESTS) process.once(signal, stop);
  try {
    let last = await round();
    for (;;) {
      await changes.wait(performance.now() + CHECK_INTERVAL_MS);
      if (stopper.signal.aborted) return last;
      if (!existsSync(context.repo.root)) throw new Refusal(`${context.repo.root} is gone`);
      try {
        last = await round();
      } catch (error) {
        const { kind, message, hint } = describeFailure(error);
        say({ error: { kind, message, hint } }, `Failed, and still watching: ${message}`);
      }
    }
  } finally {
    for (const signal of STOP_REQUESTS) process.off(signal, stop);
  }
}
