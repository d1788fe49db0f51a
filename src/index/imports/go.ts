import { goModulePath, replacedGoModules, usedGoModules } from "../go-manifest.ts";
import { memoised } from "../lazy.ts";
import { folderOf, isWithin, joinPath, pathFrom } from "../paths.ts";
import type { ProjectTree } from "../project-tree.ts";
import type { Resolve } from "./language.ts";

// The go tool passes over files whose names start with a dot or an underscore.
const PACKAGE_FILE = /(^|\/)[^/._][^/]*(?<!_test)\.go$/;

export function goImports(tree: ProjectTree): Resolve {
  /** The modules whose source a go.mod takes from this repository, longest path first. */
  const modulesSeenBy = memoised((manifest: string) => {
    const work = tree.nearest(folderOf(manifest), "go.work");
    const folders = [folderOf(manifest), ...(work ? usedGoModules(tree, work) : [])];
    const used = folders.map((folder): [string, string] => [goModulePath(tree, folder) ?? "", folder]);
    const replaced = [work ?? [], manifest].flat().flatMap((path) => replacedGoModules(tree, path));
    return [...used, ...replaced].filter(([path]) => path).sort(([a], [b]) => b.length - a.length);
  });
  const manifestOf = memoised((folder: string) => tree.nearest(folder, "go.mod"));

  function packageFolder(from: string, specifier: string): string | undefined {
    if (specifier.startsWith(".")) return joinPath(folderOf(from), specifier);
    const manifest = manifestOf(folderOf(from));
    const module = manifest && modulesSeenBy(manifest).find(([path]) => isWithin(path, specifier));
    if (!module) return undefined;
    const folder = joinPath(module[1], pathFrom(module[0], specifier));
    // A nested module is no part of the one around it.
    return folderOf(manifestOf(folder) ?? "") === module[1] ? folder : undefined;
  }

  return (from, { specifier }) => {
    const folder = packageFolder(from, specifier);
    return folder === undefined ? [] : tree.filesIn(folder).filter(({ path }) => PACKAGE_FILE.test(path));
  };
}
