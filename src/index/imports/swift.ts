import { lazy, memoised } from "../lazy.ts";
import { folderOf } from "../paths.ts";
import { isOwnFile, type ProjectTree } from "../project-tree.ts";
import { swiftTargets } from "../swift-targets.ts";
import type { Resolve } from "./language.ts";

export function swiftImports(tree: ProjectTree): Resolve {
  const targetsOf = memoised((manifest: string) => swiftTargets(tree, manifest));
  const allTargets = lazy(() =>
    tree
      .named("Package.swift")
      .filter(isOwnFile)
      .flatMap(({ path }) => targetsOf(path)),
  );

  return (from, { specifier }) => {
    const [module] = specifier.split(".");
    const manifest = tree.nearest(folderOf(from), "Package.swift");
    const target = [...(manifest ? targetsOf(manifest) : []), ...allTargets()].find(({ name }) => name === module);
    return target ? tree.filesUnder(target.folder).filter(({ path }) => /(?<!\bPackage)\.swift$/.test(path)) : [];
  };
}
