import { firstOf, lazy, memoised } from "../lazy.ts";
import type { IndexedFile } from "../model.ts";
import { folderOf, foldersUpFrom, joinPath } from "../paths.ts";
import { isOwnFile, type ProjectTree } from "../project-tree.ts";
import type { Resolve } from "./language.ts";

// What Bundler, RSpec and Rake's test task put on the load path.
const LOAD_PATH = ["lib", "spec", "test"];

export function rubyImports(tree: ProjectTree): Resolve {
  const scriptAt = (path: string): IndexedFile | undefined =>
    tree.fileAt(`${path}.rb`) ?? (/\.(rb|rake)$/.test(path) ? tree.fileAt(path) : undefined);
  const gemFolders = lazy(() =>
    tree
      .filesEndingIn(".gemspec")
      .filter(isOwnFile)
      .map(({ path }) => joinPath(folderOf(path), "lib")),
  );
  const loadPathOf = memoised((folder: string) =>
    foldersUpFrom(folder)
      .flatMap((above) => LOAD_PATH.map((name) => joinPath(above, name)))
      .filter((path) => tree.isFolder(path)),
  );

  return (from, { specifier }) => {
    const under = (folder: string): IndexedFile | undefined => scriptAt(joinPath(folder, specifier));
    if (specifier.startsWith(".")) return [under(folderOf(from)) ?? under("")];
    return [firstOf(loadPathOf(folderOf(from)), under) ?? firstOf(gemFolders(), under)];
  };
}
