// The repository at a commit, read from git's objects. Nothing is checked out, and no filter or hook runs.
import { Refusal } from "./errors.ts";
import { git, gitBytes, nulSeparated } from "./git.ts";
import type { Repository } from "./repository.ts";
import { decodeText } from "./text.ts";

export interface CommitFile {
  path: string;
  /** The id of its blob. */
  object: string;
  /** Infinite if the clone lacks the blob, as one that left out large files does. */
  size: number;
}

// More might not fit on a command line.
const MOST_NAMED = 200;
const REGULAR_FILE = /^100\d+ blob (\w+) +(\S+)\t(.*)$/s;

export class CommitTree {
  private constructor(
    readonly repo: Repository,
    readonly commit: string,
    /** Regular files by path: no links and no submodules. */
    readonly files: Map<string, CommitFile>,
  ) {}

  /** `commit` is a full id, as `resolveCommit` gives. With `paths`, the tree need hold no other files. */
  static async open(repo: Repository, commit: string, paths?: string[]): Promise<CommitTree> {
    const files = new Map<string, CommitFile>();
    const only = paths && paths.length <= MOST_NAMED ? ["--", ...paths] : [];
    const listing =
      paths?.length === 0 ? "" : await git(repo, ["ls-tree", "-r", "-l", "-z", "--full-tree", commit, ...only]);
    for (const record of nulSeparated(listing)) {
      const [, object, size, path] = REGULAR_FILE.exec(record) ?? [];
      if (object && path)
        files.set(path, { path, object, size: size === "BAD" ? Number.POSITIVE_INFINITY : Number(size) });
    }
    return new CommitTree(repo, commit, files);
  }

  /** The bytes of those of `paths` that the commit has, with one run of git. */
  async read(paths: string[]): Promise<Map<string, Uint8Array>> {
    const wanted = paths.flatMap((path) => this.files.get(path) ?? []);
    const contents = new Map<string, Uint8Array>();
    if (wanted.length === 0) return contents;
    const input = wanted.map(({ object }) => `${object}\n`).join("");
    const output = await gitBytes(this.repo, ["cat-file", "--batch", "--buffer"], { input });
    let at = 0;
    for (const { path } of wanted) {
      const start = output.indexOf("\n", at) + 1;
      const size = Number(output.toString("latin1", at, start).split(" ")[2]);
      if (Number.isNaN(size)) {
        throw new Refusal(`this clone lacks ${path} of commit ${this.commit}`, "Fetch it with: git fetch --refetch");
      }
      contents.set(path, output.subarray(start, start + size));
      at = start + size + 1;
    }
    return contents;
  }

  /** With LF line ends, and not yet redacted. Undefined if the commit has no such file. */
  async text(path: string): Promise<string | undefined> {
    const bytes = (await this.read([path])).get(path);
    return bytes && decodeText(bytes);
  }
}
