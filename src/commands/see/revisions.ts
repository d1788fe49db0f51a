// Tells a surface that stays open when what it shows may have changed.
import { benchmarkHistory } from "../../measure/results.ts";
import { contentHash } from "../../repo/text.ts";
import { sessionOf } from "../../tasks/session.ts";
import { readTaskText } from "../../tasks/task-text.ts";
import { createContext } from "../call.ts";
import { Debouncer } from "../context/debounce.ts";
import { checkIntervalAfter, FolderWatch } from "../context/folder-watch.ts";
import type { Context } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";
import { withIndex } from "../with-index.ts";

const REST_MS = 150;

function revisionNow(context: Context, thread: string | undefined, folders: FolderWatch): Promise<string> {
  return withIndex(context, async (index) => {
    folders.follow(index);
    using journal = openJournal(context, { thread });
    const records = [
      journal.view.countByType({}),
      readTaskText(journal, undefined).text,
      benchmarkHistory(context.repo),
    ];
    return contentHash(JSON.stringify([index.rootHash, index.git, records, await context.config()]));
  });
}

/** Yields a digest of the files, git's state, the journal and the config: at once, and whenever it differs. */
export async function* revisions(
  context: Context,
  thread: string | undefined,
  stop: AbortSignal,
): AsyncGenerator<string> {
  const changes = new Debouncer(REST_MS, stop);
  using folders = new FolderWatch(context.repo, sessionOf(context.env, thread).thread, () => changes.noteChange());
  for (let last: string | undefined; !stop.aborted; ) {
    const started = performance.now();
    // A failure, such as a broken config, is a state like any other: the views will meet it and say so.
    const revision = await revisionNow(createContext(context), thread, folders).catch((error) =>
      contentHash(String(error)),
    );
    const restMs = checkIntervalAfter(performance.now() - started);
    if (revision !== last) yield revision;
    last = revision;
    await changes.wait(performance.now() + restMs);
  }
}
