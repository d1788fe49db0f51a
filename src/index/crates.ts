// Cargo's targets and Rust's module tree, as far as file names tell them.

import { memoised } from "./lazy.ts";
import { stringOf, stringsOf, tablesOf, valueAt } from "./manifest.ts";
import { folderOf, joinPath, nameOf, pathFrom, stemOf } from "./paths.ts";
import type { ProjectTree } from "./project-tree.ts";

export interface CargoTarget {
  kind: "lib" | "bin" | "test" | "example" | "bench" | "build";
  name: string;
  /** The crate's root file. */
  path: string;
}

const TARGET_FOLDERS = { bin: "src/bin", test: "tests", example: "examples", bench: "benches" } as const;
const DISCOVERY_KEYS = { bin: "autobins", test: "autotests", example: "autoexamples", bench: "autobenches" } as const;

/** The targets that a Cargo.toml declares, then those that Cargo finds by their place. */
function targetsOf(tree: ProjectTree, manifestPath: string): CargoTarget[] {
  const folder = folderOf(manifestPath);
  const manifest = tree.toml(manifestPath);
  const packageName = stringOf(valueAt(manifest, "package", "name")) ?? "";
  const target = (kind: CargoTarget["kind"], name: string, path: string): CargoTarget => ({
    kind,
    name,
    path: joinPath(folder, path),
  });
  const others = (["bin", "test", "example", "bench"] as const).flatMap((kind) => {
    const home = TARGET_FOLDERS[kind];
    const found = tree.filesUnder(joinPath(folder, home)).flatMap(({ path }) => {
      const name = /^([^/]+?)(\/main)?\.rs$/.exec(pathFrom(joinPath(folder, home), path))?.[1];
      return name ? [{ kind, name, path }] : [];
    });
    const declared = tablesOf(manifest[kind]).flatMap(({ name, path }) =>
      stringOf(path)
        ? [target(kind, stringOf(name) ?? "", path as string)]
        : found.filter((candidate) => candidate.name === name),
    );
    return valueAt(manifest, "package", DISCOVERY_KEYS[kind]) === false ? declared : [...declared, ...found];
  });
  const [libraryPath = "src/lib.rs"] = stringsOf(valueAt(manifest, "lib", "path"));
  const libraryName = stringOf(valueAt(manifest, "lib", "name")) ?? packageName.replaceAll("-", "_");
  return [
    target("lib", libraryName, libraryPath),
    ...others,
    target("bin", packageName, "src/main.rs"),
    target("build", "build", "build.rs"),
  ].filter(({ path }) => tree.fileAt(path));
}

export class Crates {
  constructor(private readonly tree: ProjectTree) {}

  readonly targetsOf = memoised((manifest: string) => targetsOf(this.tree, manifest));

  manifestOf(path: string): string | undefined {
    return this.tree.nearest(folderOf(path), "Cargo.toml");
  }

  /** The target whose root is the file at `path`. */
  targetAt(path: string): CargoTarget | undefined {
    return this.targetsBeside(path).find((target) => target.path === path);
  }

  /** The file of the module `name`, which the module at `parent` declares. */
  childOf(parent: string, name: string): string | undefined {
    const ownsFolder = nameOf(parent) === "mod.rs" || this.isRoot(parent);
    const path = joinPath(ownsFolder ? folderOf(parent) : parent.slice(0, -".rs".length), name);
    return [`${path}.rs`, `${path}/mod.rs`].find(this.tree.fileAt);
  }

  /** The files from the crate's root down to `path`. It starts lower where a parent cannot be found. */
  readonly lineageOf: (path: string) => string[] = memoised((path: string) => {
    const parent = this.isRoot(path) ? undefined : this.parentOf(path);
    return parent === undefined ? [path] : [...this.lineageOf(parent), path];
  });

  moduleNameOf(path: string): string {
    return nameOf(path) === "mod.rs" ? nameOf(folderOf(path)) : stemOf(path);
  }

  private targetsBeside(path: string): CargoTarget[] {
    const manifest = this.manifestOf(path);
    return manifest === undefined ? [] : this.targetsOf(manifest);
  }

  private isRoot(path: string): boolean {
    if (this.manifestOf(path) === undefined) return /(^|\/)(lib|main)\.rs$/.test(path);
    return this.targetAt(path) !== undefined;
  }

  private parentOf(path: string): string | undefined {
    const folder = folderOf(nameOf(path) === "mod.rs" ? folderOf(path) : path);
    const roots = this.targetsBeside(path).filter((target) => folderOf(target.path) === folder);
    const usual = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(folder, name))];
    const candidates = [...new Set([...roots.map((root) => root.path), ...usual])].filter(
      (candidate) => this.tree.fileAt(candidate) && this.childOf(candidate, this.moduleNameOf(path)) === path,
    );
    if (candidates.length < 2) return candidates[0];
    // A library and a program may share a folder; only their text tells which one owns a module.
    const declaration = new RegExp(`\\bmod\\s+(r#)?${RegExp.escape(this.moduleNameOf(path))}\\s*;`);
    return candidates.find((candidate) => declaration.test(this.tree.text(candidate))) ?? candidates[0];
  }
}
