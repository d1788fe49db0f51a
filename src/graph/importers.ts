// Narrows down which imports can name a given file, so that few files need to be parsed and few imports resolved.
import { type Facts, familyOf } from "../index/facts.ts";
import type { FileKind } from "../index/file-kind.ts";
import { goModulePath } from "../index/go-manifest.ts";
import type { ImportResolver } from "../index/imports/resolver.ts";
import { lazy, memoised } from "../index/lazy.ts";
import { stringOf, valueAt } from "../index/manifest.ts";
import type { IndexedFile } from "../index/model.ts";
import { folderOf, foldersUpFrom, joinPath, nameOf } from "../index/paths.ts";
import { treeOf } from "../index/project-tree.ts";
import { objectOf } from "../repo/json.ts";
import type { Unit } from "./unit.ts";
import type { Units } from "./units.ts";

/** A specifier that a package.json or a tsconfig.json declares in `folder`, and the files that it leads to. */
interface Alias {
  folder: string;
  specifier: string;
  files: IndexedFile[];
}

/** The files, of one kind or of all, that may import `file`, each with its imports that may do so. */
export type FindImporters = (file: IndexedFile, kind?: FileKind) => [unit: Unit, imports: Facts["imports"]][];

const FOLDER_ENTRY = /^(index|__init__)$/;
// Their imports name a namespace, a module or a crate, which a file's path need not spell.
const NAMED_FREELY = new Set<string | undefined>(["csharp", "swift", "rust"]);
const TSCONFIG = /(^|\/)[tj]sconfig[^/]*\.json$/;
const HAS_WORD = /\w/;

export function importerFinder(units: Units, imports: ImportResolver): FindImporters {
  const { version } = units;
  const tree = treeOf(version);
  const aliasesAt = (folder: string, specifiers: string[]): Alias[] =>
    specifiers
      .filter((specifier) => !specifier.includes("*"))
      .map((specifier) => {
        const files = imports.resolve({ path: joinPath(folder, "importer.ts") }, { specifier, names: [] });
        return { folder, specifier, files };
      });

  const ofPackage = memoised((folder: string): Alias[] => {
    if (!tree.fileAt(joinPath(folder, "package.json"))) return [];
    const manifest = tree.json(joinPath(folder, "package.json"));
    const subpaths = Object.keys(objectOf(manifest.exports)).filter((key) => key.startsWith("./"));
    const own = ["", ...subpaths].map((subpath) => `${stringOf(manifest.name) ?? ""}${subpath.slice(1)}`);
    return aliasesAt(folder, ["./", ...own, ...Object.keys(objectOf(manifest.imports))]);
  });
  const ofConfigs = lazy(() =>
    version
      .holding("paths")
      .filter(({ path }) => TSCONFIG.test(path))
      .flatMap(({ path }) =>
        aliasesAt(folderOf(path), Object.keys(objectOf(valueAt(tree.json(path), "compilerOptions", "paths")))),
      ),
  );

  return (file, kind) => {
    const [family, folder] = [familyOf(file.path), folderOf(file.path)];
    const stem = nameOf(file.path).replace(/(?<=.)\..*/, "");
    const words = family === "go" ? [] : [stem];
    const folders = NAMED_FREELY.has(family) ? [""] : [];
    if (FOLDER_ENTRY.test(stem)) folders.push(folder);
    if (family === "go" || family === "java")
      words.push(nameOf((family === "go" && goModulePath(tree, folder)) || folder));
    const aliases =
      family === "javascript" || !family ? [...foldersUpFrom(folder).flatMap(ofPackage), ...ofConfigs()] : [];
    for (const { folder: home, specifier } of aliases.filter(({ files }) => files.includes(file))) {
      if (specifier === "./") folders.push(home);
      else words.push(nameOf(specifier));
    }
    words.push(...folders.filter(Boolean).map(nameOf));
    const isRelated = (other: IndexedFile): boolean =>
      other.kind === (kind ?? other.kind) && Boolean(family ? familyOf(other.path) === family : familyOf(other.path));
    const holders = new Set([
      ...words.flatMap((word) => units.containing(version.holding(word).filter(isRelated), word)),
      // From inside a folder, `.` and `..` name it without a word.
      ...units.allOf(folders.flatMap((each) => tree.filesUnder(each)).filter(isRelated)),
    ]);
    const mayName = ([specifier, names]: Facts["imports"][number]): boolean =>
      NAMED_FREELY.has(family) ||
      !HAS_WORD.test(specifier) ||
      words.some((word) => specifier.includes(word) || names.includes(word));
    return Array.from(holders, (unit) => [unit, unit.facts.imports.filter(mayName)]);
  };
}
