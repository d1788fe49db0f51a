import { firstOf } from "../lazy.ts";
import { folderOf, foldersUpFrom, joinPath } from "../paths.ts";
import type { ProjectTree } from "../project-tree.ts";
import type { Resolve } from "./language.ts";

// A variable or a command at the start, as in `$(dirname "$0")/lib.sh`, stands for the script's folder or one above.
const COMPUTED_FOLDER = /^(\$\(.*\)|\$\{.*\}|\$\w+|`.*`)\//;
const ELSEWHERE = /^(\$\{?HOME\b|[~/])/;

export function bashImports(tree: ProjectTree): Resolve {
  return (from, { specifier }) => {
    const written = specifier.replace(/["']/g, "");
    if (ELSEWHERE.test(written)) return [];
    const path = written.replace(COMPUTED_FOLDER, "");
    return [firstOf(foldersUpFrom(folderOf(from)), (folder) => tree.fileAt(joinPath(folder, path)))];
  };
}
