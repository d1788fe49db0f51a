// The working files at one moment, as a commit and the exact bytes of all that differs from it. Git is only read.

import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { Refusal } from "../../repo/errors.ts";
import { git, gitBytes, nulSeparated } from "../../repo/git.ts";
import { readHead } from "../../repo/head.ts";
import type { Repository } from "../../repo/repository.ts";
import { compareText } from "../../repo/text.ts";
import { changesAgainst } from "../../tasks/changed-set.ts";
import { foldersAbove } from "../../tasks/handoff/paths.ts";
import { Swap } from "../../tasks/handoff/swap.ts";
import { WorkingFiles } from "../../tasks/handoff/working-files.ts";
import type { Journal } from "../../tasks/journal/journal.ts";
import { readPayload, storePayload } from "../../tasks/journal/payloads.ts";
import { type Entry, MODES, treeNameOf } from "../../tasks/tree.ts";
import { somePaths } from "../gates.ts";

interface SavedFile {
  path: string;
  /** Base64; absent if there was no such file. */
  content?: string;
  /** Permission bits; absent for a link. */
  mode?: number;
}

interface Snapshot {
  head?: string;
  files: SavedFile[];
  /** What git ignored then. It was not saved, so it is never deleted, even if the rules have changed since. */
  ignored: string[];
}

export interface Restoration {
  head?: string;
  files: SavedFile[];
  /** Changed, but in a submodule or nested repository, or with a name that is not UTF-8. */
  leftAlone: string[];
}

const MAX_MEBIBYTES = 100;
const PERMISSIONS = 0o777;

function isOutOfReach(disk: WorkingFiles, path: string, committed: Map<string, Entry>): boolean {
  return path.includes("\ufffd") || disk.isNested(path) || committed.get(treeNameOf(path))?.mode === MODES.submodule;
}

function savedFile(disk: WorkingFiles, path: string): SavedFile {
  const stats = disk.stat(path);
  if (!stats) return { path };
  const content = disk.read(path, stats).toString("base64");
  return { path, content, mode: stats.isSymbolicLink() ? undefined : stats.mode & PERMISSIONS };
}

function refuseLarge(disk: WorkingFiles, paths: string[]): void {
  const sized = paths.map((path) => ({ path, size: disk.stat(path)?.size ?? 0 })).sort((a, b) => b.size - a.size);
  if (sized.reduce((sum, { size }) => sum + size, 0) <= MAX_MEBIBYTES * 2 ** 20) return;
  throw new Refusal(
    `the uncommitted files are over ${MAX_MEBIBYTES} MiB, too much to save for a rollback`,
    `Commit, ignore or remove the largest: ${somePaths(sized)}`,
  );
}

async function ignoredIn(repo: Repository): Promise<string[]> {
  if (!repo.git) return [];
  const listing = await git(repo, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching"]);
  return nulSeparated(listing).flatMap((entry) => (entry.startsWith("!! ") ? entry.slice(3).replace(/\/$/, "") : []));
}

/** Stores the uncommitted files, and `also` these whatever git thinks of them. Returns the payload's id. */
export async function takeSnapshot({ repo, places }: Journal, also: string[] = []): Promise<string> {
  const head = readHead(repo).commit;
  const [{ differences, committed }, ignored] = await Promise.all([changesAgainst(repo, head), ignoredIn(repo)]);
  const disk = new WorkingFiles(repo.root);
  const paths = [...new Set([...differences.map(({ path }) => path), ...also])].filter(
    (path) => !isOutOfReach(disk, path, committed),
  );
  refuseLarge(disk, paths);
  const snapshot: Snapshot = { head, files: paths.map((path) => savedFile(disk, path)), ignored };
  return storePayload(places, Bun.gzipSync(JSON.stringify(snapshot), { level: 1 }));
}

async function committedFile(repo: Repository, path: string, entry: Entry | undefined): Promise<SavedFile> {
  if (!entry) return { path };
  const isLink = entry.mode === MODES.link;
  const bytes = await gitBytes(repo, [
    "cat-file",
    ...(isLink ? ["blob"] : ["--filters", `--path=${path}`]),
    entry.hash,
  ]);
  const mode = entry.mode === MODES.executable ? 0o755 : 0o644;
  return { path, content: bytes.toString("base64"), mode: isLink ? undefined : mode };
}

/** The files that must change for the snapshot to stand again. Nothing is written. */
export async function planRestoration({ repo, places }: Journal, payload: string): Promise<Restoration> {
  const bytes = readPayload(places, payload);
  if (!bytes) throw new Refusal("the saved files are gone or damaged, so nothing was changed");
  const { head, files, ignored }: Snapshot = JSON.parse(Buffer.from(Bun.gunzipSync(new Uint8Array(bytes))).toString());
  const { differences, committed } = await changesAgainst(repo, head);
  const disk = new WorkingFiles(repo.root);
  const wanted = new Map(files.map((file) => [file.path, file]));
  const wasIgnored = new Set(ignored);
  const leftAlone: string[] = [];
  for (const { path } of differences) {
    if (wanted.has(path) || [...foldersAbove(path), path].some((name) => wasIgnored.has(name))) continue;
    if (isOutOfReach(disk, path, committed)) leftAlone.push(path);
    else wanted.set(path, await committedFile(repo, path, committed.get(treeNameOf(path))));
  }
  refuseLarge(disk, [...wanted.keys()]);
  const changing = [...wanted.values()].filter((file) => !Bun.deepEquals(file, savedFile(disk, file.path)));
  return { head, files: changing.sort((a, b) => compareText(a.path, b.path)), leftAlone };
}

/** Whatever the umask. */
function writeExactly(path: string, bytes: Buffer, mode: number): void {
  writeFileSync(path, bytes, { mode });
  chmodSync(path, mode);
}

/** All of the files change, or none. */
export function restore(repo: Repository, { files }: Restoration): void {
  const swap = new Swap(repo, "the rollback");
  const disk = new WorkingFiles(repo.root);
  try {
    for (const { path, content } of files.filter(({ path }) => disk.stat(path))) {
      swap.setAside(path);
      if (content === undefined) swap.prune(path);
    }
    for (const { path, content, mode } of files) {
      if (content === undefined) continue;
      const [spare, bytes] = [swap.spareName(), Buffer.from(content, "base64")];
      if (mode === undefined) symlinkSync(bytes, spare);
      else writeExactly(spare, bytes, mode);
      swap.place(spare, path);
    }
  } catch (error) {
    swap.undo();
    throw error;
  }
  swap.keep();
}
