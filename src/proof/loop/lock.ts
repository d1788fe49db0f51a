import { Refusal } from "../../repo/errors.ts";
import { tryLock } from "../../repo/lock.ts";
import type { Repository } from "../../repo/repository.ts";
import { writableStatePath } from "../../repo/state.ts";

/** Passes and rollbacks change the same files, so a worktree has one at a time. */
export function lockLoop(repo: Repository, hint = "Wait for it, or stop it with Ctrl-C."): Disposable {
  const lock = tryLock(writableStatePath(repo, "loop.lock"));
  if (lock) return lock;
  throw new Refusal("a loop is running in this worktree", hint);
}
