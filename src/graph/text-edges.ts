// What documents and configuration files say about the code. They are read as plain text when asked about.
import type { IndexedFile } from "../index/model.ts";
import { folderOf, joinPath } from "../index/paths.ts";
import { treeOf } from "../index/project-tree.ts";
import { EdgeSet } from "./edge-set.ts";
import type { Edge } from "./model.ts";
import { type Definition, fileNode, isTopLevel } from "./unit.ts";
import { ANY_FAMILY, type Units } from "./units.ts";

const PATH = /(?<![\w./@:-])[\w./@-]{1,300}\.[a-zA-Z]\w{0,5}(?![\w/-])/g;
// In code marks: `name`, `Type.name` or `name()`.
const SYMBOL = /`~?(?:([\w.]{0,200}\w)[.#])?([A-Za-z_]\w{3,200})(\(\))?`/g;
const LOOKS_LIKE_CODE = /[a-z][A-Z_]|^[A-Z][a-z]/;

export function isAboutCode({ kind, pathOnly }: IndexedFile): boolean {
  return (kind === "docs" || kind === "config") && !pathOnly;
}

/** The one definition that a document can mean by a name. */
function documented(units: Units, owner: string | undefined, name: string): Definition | undefined {
  const found = units.declaring(name, ANY_FAMILY, ({ kind }) => kind === "code");
  const members = found.filter((each) => owner !== undefined && each.owner === owner);
  const fitting = members.length > 0 ? members : found.filter(isTopLevel);
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** With `only`, just the mentions that hold that word. */
export function textEdges(units: Units, file: IndexedFile, only = ""): Edge[] {
  if (!isAboutCode(file)) return [];
  const { version } = units;
  const [edges, source] = [new EdgeSet(file.path), fileNode(file)];
  const type = file.kind === "docs" ? "documents" : "configures";
  for (const [at, line] of treeOf(version).text(file.path).split("\n").entries()) {
    if (!line.includes(only)) continue;
    for (const [path] of line.matchAll(PATH)) {
      const target =
        version.fileAt(joinPath(folderOf(file.path), path)) ??
        (path.includes("/") ? version.fileAt(joinPath("", path.replace(/^\//, ""))) : undefined);
      if (target && target !== file) edges.add(source, type, fileNode(target), "file_level", [at + 1]);
    }
    for (const [, owner, name = "", brackets] of type === "documents" && line.includes("`")
      ? line.matchAll(SYMBOL)
      : []) {
      const isWanted = name.includes(only) && (owner || brackets || LOOKS_LIKE_CODE.test(name));
      const target = isWanted ? documented(units, owner?.split(".").at(-1), name) : undefined;
      if (target) edges.add(source, type, target.node, "best_effort", [at + 1]);
    }
  }
  return edges.list();
}
