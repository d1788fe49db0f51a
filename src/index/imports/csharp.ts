// C#. A `using` names a namespace, which is taken to fill the folders whose first or last file declares it.

import { lazy, memoised } from "../lazy.ts";
import type { IndexedFile } from "../model.ts";
import { folderOf, nameOf, stemOf } from "../paths.ts";
import type { ProjectTree } from "../project-tree.ts";
import type { Resolve } from "./language.ts";

export function declaredNamespace(text: string): string | undefined {
  return /^[ \t]*namespace\s+([\w.]+)/m.exec(text)?.[1];
}

function lastPartOf(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

export function csharpImports(tree: ProjectTree): Resolve {
  const foldersByName = lazy(() => {
    const folders = new Set(tree.filesEndingIn(".cs").map(({ path }) => folderOf(path)));
    return Map.groupBy(folders, (folder) => lastPartOf(nameOf(folder)));
  });
  // A project's own folder may be called anything.
  const projectsByNamespace = lazy(() =>
    Map.groupBy(
      tree.filesEndingIn(".csproj").map(({ path }) => path),
      (path) => /<RootNamespace>([\w.]+)</.exec(tree.text(path))?.[1] ?? stemOf(path),
    ),
  );
  const projectFolders = (name: string): string[] => (projectsByNamespace().get(name) ?? []).map(folderOf);
  const sourcesIn = memoised((folder: string) => tree.filesIn(folder).filter(({ path }) => path.endsWith(".cs")));
  const namespaceOf = memoised((file: IndexedFile | undefined) => file && declaredNamespace(tree.text(file.path)));

  const filesOfNamespace = memoised((name: string) =>
    [...new Set([...(foldersByName().get(lastPartOf(name)) ?? []), ...projectFolders(name)])]
      .map(sourcesIn)
      .filter((files) => namespaceOf(files[0]) === name || namespaceOf(files.at(-1)) === name)
      .flat(),
  );

  return (_from, { specifier }) => {
    const name = specifier.replace(/^global::|<.*/gs, "");
    const files = filesOfNamespace(name);
    if (files.length > 0 || !name.includes(".")) return files;
    // `using static` and aliases name a type, which may be partial: Type.cs, Type.Part.cs.
    const owner = name.slice(0, name.lastIndexOf("."));
    return filesOfNamespace(owner).filter(({ path }) => nameOf(path).startsWith(`${lastPartOf(name)}.`));
  };
}
