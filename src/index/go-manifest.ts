// go.mod and go.work, which share one syntax.
import { folderOf, joinPath } from "./paths.ts";
import type { ProjectTree } from "./project-tree.ts";

/** The arguments of each `verb` directive, whether it stands alone or in a block. */
function directives(text: string, verb: string): string[][] {
  const statements = text
    .replace(/(^|\s)\/\/.*/g, "")
    .matchAll(new RegExp(`^[ \\t]*${verb}\\b[ \\t]*(?:\\(([^()]*)\\)|(.*))`, "gm"));
  return [...statements]
    .flatMap(([, block, line]) => (block ?? line!).split("\n"))
    .map((line) => [...line.matchAll(/["`]([^"`]*)["`]|\S+/g)].map(([word, quoted]) => quoted ?? word))
    .filter((words) => words.length > 0);
}

export function goModulePath(tree: ProjectTree, folder: string): string | undefined {
  return directives(tree.text(joinPath(folder, "go.mod")), "module")[0]?.[0];
}

/** The folders of the modules that a go.work uses. */
export function usedGoModules(tree: ProjectTree, manifest: string): string[] {
  return directives(tree.text(manifest), "use").map(([path]) => joinPath(folderOf(manifest), path!));
}

/** The modules that a go.mod or go.work replaces with a folder. */
export function replacedGoModules(tree: ProjectTree, manifest: string): [modulePath: string, folder: string][] {
  return directives(tree.text(manifest), "replace").flatMap((words) => {
    const target = words.at(-1)!;
    return target.startsWith(".") ? [[words[0]!, joinPath(folderOf(manifest), target)]] : [];
  });
}
