// C and C++. Only the build knows its include path, so a header is found by how its path ends.

import { lazy } from "../lazy.ts";
import { endsWithPath, folderOf, joinPath, nameOf } from "../paths.ts";
import type { ProjectTree } from "../project-tree.ts";
import { closestTo, preferring, type Resolve } from "./language.ts";

const INCLUDE_FOLDER = /(^|\/)(includes?|inc|public)\/$/i;

export function cImports(tree: ProjectTree): Resolve {
  const filesByName = lazy(() => Map.groupBy(tree.filesUnder(""), ({ path }) => nameOf(path)));

  return (from, { specifier }) => {
    const isSystem = specifier.startsWith("<");
    const written = isSystem ? specifier.slice(1, -1) : specifier;
    const beside = isSystem ? undefined : tree.fileAt(joinPath(folderOf(from), written));
    if (beside) return [beside];
    const tail = joinPath("", written).replace(/^(\.\.\/)+/, "");
    const isExported = ({ path }: { path: string }): boolean =>
      path === tail || INCLUDE_FOLDER.test(path.slice(0, -tail.length));
    const matching = (filesByName().get(nameOf(tail)) ?? []).filter(({ path }) => endsWithPath(path, tail));
    // `<string.h>` is not the project's own util/string.h.
    const candidates = isSystem && !/^(?!sys\/).*\//.test(tail) ? matching.filter(isExported) : matching;
    const best = preferring(closestTo(from, candidates), isExported);
    return best.length === 1 ? best : [];
  };
}
