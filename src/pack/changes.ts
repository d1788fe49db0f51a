// The changes that a pack is measured against, and their hunks.
import type { Index } from "../index/model.ts";
import { isOwnState } from "../repo/file-list.ts";
import { git, gitBytes, nulSeparated, PLAIN_DIFF, resolveCommit, tryGit } from "../repo/git.ts";
import type { Change } from "../repo/git-state.ts";
import { hunksIn } from "../repo/hunks.ts";
import type { Repository } from "../repo/repository.ts";
import { decodeText } from "../repo/text.ts";

export interface Changes {
  /** The commit that files are compared with; absent before the first one. */
  base?: string;
  files: Change[];
}

export interface Hunk {
  /** The lines that it covers in the file as it is now. */
  start: number;
  end: number;
  text: string;
}

const CONTEXT_LINES = 3;

export function uncommittedChanges({ git: state }: Index): Changes {
  return { base: state.head, files: state.changes };
}

/** What differs from the point where HEAD left `ref`, uncommitted work included. */
export async function changesSince(index: Index, ref: string): Promise<Changes> {
  const { repo } = index;
  const commit = await resolveCommit(repo, ref, "--since");
  const base = (await tryGit(repo, ["merge-base", commit, "HEAD"])).stdout.toString().trim() || commit;
  const differing = await git(repo, [...PLAIN_DIFF, "--ignore-submodules", "--name-only", "-z", base, "--"]);
  const paths = new Set(nulSeparated(differing).filter((path) => !isOwnState(path)));
  const untracked = index.git.changes.filter(({ path, status }) => status === "untracked" && !paths.has(path));
  return { base, files: [...paths.values().map((path): Change => ({ path, status: "modified" })), ...untracked] };
}

/** Whether the hunk, without the context at its ends, reaches into the lines. */
export function changesLinesOf(hunk: Hunk, lines: { start: number; end: number }): boolean {
  const margin = Math.min(CONTEXT_LINES, (hunk.end - hunk.start) >> 1);
  return hunk.start + margin <= lines.end && hunk.end - margin >= lines.start;
}

function hunksOfPatch(patch: string): Hunk[] {
  return hunksIn(patch).map(({ start, length, text }) => ({
    start: Math.max(1, start),
    end: Math.max(1, start + length - 1),
    text,
  }));
}

/** The hunks of each path, in the order given. */
export async function hunksOf(repo: Repository, base: string, paths: string[]): Promise<Hunk[][]> {
  if (paths.length === 0) return [];
  const diff = decodeText(await gitBytes(repo, [...PLAIN_DIFF, `--unified=${CONTEXT_LINES}`, base, "--", ...paths]));
  const patches = new Map(
    diff.split(/\n(?=diff --git )/).map((patch) => [/\n\+\+\+ ([^\t\n]+)/.exec(patch)?.[1], patch]),
  );
  return paths.map((path) => hunksOfPatch(patches.get(`b/${path}`) ?? patches.get(JSON.stringify(`b/${path}`)) ?? ""));
}
