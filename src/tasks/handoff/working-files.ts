// Reading the files that a patch speaks of, on disk and in git.
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { foldersAbove } from "./paths.ts";

/** One look at the disk, which never follows a link. Make a new one after writing. */
export class WorkingFiles {
  private readonly listings = new Map<string, Set<string>>();

  constructor(private readonly root: string) {}

  private lstat(path: string): Stats | undefined {
    return lstatSync(join(this.root, path), { throwIfNoEntry: false });
  }

  /** Where the disk ignores case, both names of a file that was renamed by case would seem to exist. */
  private isListed(path: string): boolean {
    const folder = join(this.root, dirname(path));
    if (!this.listings.has(folder)) {
      this.listings.set(folder, new Set(readdirSync(folder).map((name) => name.normalize())));
    }
    return this.listings.get(folder)!.has(basename(path).normalize());
  }

  /** Undefined unless something other than a folder is there. */
  stat(path: string): Stats | undefined {
    if (!foldersAbove(path).every((folder) => this.lstat(folder)?.isDirectory())) return undefined;
    const stats = this.lstat(path);
    return stats && !stats.isDirectory() && this.isListed(path) ? stats : undefined;
  }

  /** The bytes of a file, or the target of a link. */
  read(path: string, stats: Stats): Buffer {
    const absolute = join(this.root, path);
    return stats.isSymbolicLink() ? readlinkSync(absolute, "buffer") : readFileSync(absolute);
  }

  /** It lies in a submodule, or in another checkout within this one. */
  isNested(path: string): boolean {
    for (const folder of [...foldersAbove(path), path]) {
      if (!this.lstat(folder)?.isDirectory()) return false;
      if (this.lstat(`${folder}/.git`)) return true;
    }
    return false;
  }
}
