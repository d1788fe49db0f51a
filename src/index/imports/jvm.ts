// Java, Kotlin and Scala, which import each other's classes by the same dotted names.

import { lazy, memoised } from "../lazy.ts";
import type { IndexedFile } from "../model.ts";
import { endsWithPath, folderOf, nameOf, stemOf } from "../paths.ts";
import type { ProjectTree } from "../project-tree.ts";
import { closestTo, preferring, type Resolve } from "./language.ts";

const SOURCE = /\.(java|kt|scala)$/;
const PACKAGE_CLAUSE = /^package[ \t]+(?!object\b)([\w.`]+)/gm;
// At the start of a line, after any modifiers; a Kotlin extension has type parameters and a receiver before its name.
const TOP_LEVEL_DECLARATION =
  /^(?:@?[\w[\]]+ +)*?(?:fun interface|fun|val|var|def|class|interface|trait|object|enum(?! class)|type|typealias|given) +(?:<[^(\n]*?> +)?(?:[\w.]+(?:<[^(\n]*>)?\??\.)?`?(\w+)/gm;

export function declaredPackage(text: string): string {
  return [...text.matchAll(PACKAGE_CLAUSE)].map(([, name]) => name!.replaceAll("`", "")).join(".");
}

export function jvmImports(tree: ProjectTree): Resolve {
  const sources = lazy(() => tree.filesEndingIn(".java", ".kt", ".scala"));
  const filesByStem = lazy(() =>
    Map.groupBy(sources(), ({ path }) => path.slice(path.lastIndexOf("/") + 1, path.lastIndexOf("."))),
  );
  const foldersByName = lazy(() => Map.groupBy(new Set(sources().map(({ path }) => folderOf(path))), nameOf));
  const packageOf = memoised((file: IndexedFile) => declaredPackage(tree.text(file.path)));
  const namesDeclaredIn = memoised(
    (file: IndexedFile) => new Set([...tree.text(file.path).matchAll(TOP_LEVEL_DECLARATION)].map(([, name]) => name)),
  );

  /** A folder's path usually spells its package; in Kotlin and Scala it may leave out the start. */
  function isInPackage(file: IndexedFile, name: string): boolean {
    const folder = folderOf(file.path);
    const path = name.replaceAll(".", "/");
    if (["java", "kotlin", "scala"].some((root) => endsWithPath(folder, `${root}/${path}`))) return true;
    return (endsWithPath(folder, path) || !/\/java\/.*\.java$/.test(file.path)) && packageOf(file) === name;
  }

  const filesOfPackage = memoised((name: string) =>
    (foldersByName().get(name.slice(name.lastIndexOf(".") + 1)) ?? []).flatMap((folder) => {
      const files = tree.filesIn(folder).filter(({ path }) => SOURCE.test(path) && stemOf(path) !== "package-info");
      return files[0] && isInPackage(files[0], name) ? files : [];
    }),
  );

  /** The files that declare a class, a top-level function or value, or the class around a member. */
  const declaring: (dotted: string) => IndexedFile[] = memoised((dotted: string) => {
    const dot = dotted.lastIndexOf(".");
    if (dot < 0) return [];
    const [owner, name] = [dotted.slice(0, dot), dotted.slice(dot + 1)];
    const named = (filesByStem().get(name) ?? []).filter((file) => isInPackage(file, owner));
    if (named.length > 0) return named;
    const holding = filesOfPackage(owner).filter(
      (file) => !file.path.endsWith(".java") && tree.text(file.path).includes(name) && namesDeclaredIn(file).has(name),
    );
    return holding.length > 0 || !/\.[A-Z]/.test(owner) ? holding : declaring(owner);
  });

  function filesOf(from: string, dotted: string): IndexedFile[] {
    const visible = (files: IndexedFile[]): IndexedFile[] =>
      tree.fileAt(from)?.kind === "test" ? files : preferring(files, (file) => file.kind !== "test");
    const name = dotted.replace(/\.[*_]$/, "");
    const wholePackage = name === dotted ? [] : filesOfPackage(name);
    return wholePackage.length > 0 ? visible(wholePackage) : closestTo(from, visible(declaring(name)));
  }

  return (from, { specifier, names }) => {
    const dotted = specifier.replaceAll("`", "").replace(/^_root_\./, "");
    const members = names.filter((name) => !dotted.endsWith(`.${name}`));
    if (members.length === 0) return filesOf(from, dotted);
    return members.flatMap((name) => filesOf(from, `${dotted}.${name}`));
  };
}
