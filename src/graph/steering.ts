// Which changes can alter where imports lead in a way that no name tells of, so that every file has to be compared.

import { folderOf, foldersUpFrom, joinPath, nameOf, stemOf } from "../index/paths.ts";
import type { ProjectTree } from "../index/project-tree.ts";
import type { JsonObject } from "../repo/json.ts";

const MANIFEST =
  /(\.(mod|work|csproj|gemspec)|Cargo\.toml|(composer|[tj]sconfig[^/]*)\.json|pnpm-workspace\.yaml|setup\.(cfg|py))$/;
// A config that another extends may have any name.
const COMPILER_KEYS = /"(compilerOptions|extends|references)"/;
const PLAIN_VERSION = /:"[~^]?\d[^"]*"/g;

/** Without what releases and updates of dependencies change. */
function withoutVersions(manifest: JsonObject): string {
  return Object.entries(manifest)
    .filter(([key]) => !["version", "scripts", "packageManager"].includes(key))
    .map(([key, value]) => [key, JSON.stringify(value)] as const)
    .map(([key, text]) => `${key} ${/dependencies$/i.test(key) ? text.replace(PLAIN_VERSION, ":1") : text}`)
    .join("\n");
}

/** A text that is the same for as long as the file at `path` sends imports the same way. */
function directionsIn(tree: ProjectTree, path: string): string | undefined {
  if (!tree.fileAt(path)) return undefined;
  const name = nameOf(path);
  if (name === "package.json") return withoutVersions(tree.json(path));
  if (name === "pyproject.toml") return JSON.stringify(tree.toml(path).tool ?? {});
  if (stemOf(path) === "__init__") return "a package";
  const isManifest = MANIFEST.test(path) || (/\.jsonc?$/.test(path) && COMPILER_KEYS.test(tree.text(path)));
  return isManifest ? tree.fileAt(path)!.hash : undefined;
}

/** Imports ask whether some folders exist: a missing one in a package is taken for built output. */
function movesTellingFolder(old: ProjectTree, now: ProjectTree, path: string): boolean {
  const folder = foldersUpFrom(folderOf(path)).findLast((each) => old.isFolder(each) !== now.isFolder(each));
  return folder !== undefined && [joinPath(folderOf(folder), "package.json"), `${folder}.py`].some(now.exists);
}

export function steersImports(old: ProjectTree, now: ProjectTree, path: string): boolean {
  return directionsIn(old, path) !== directionsIn(now, path) || movesTellingFolder(old, now, path);
}
