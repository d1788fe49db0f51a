// The targets of a Package.swift. It is a program, so only names and paths that are written out are seen.
import { folderOf, joinPath } from "./paths.ts";
import type { ProjectTree } from "./project-tree.ts";

interface SwiftTarget {
  /** The module's name, as an import spells it. */
  name: string;
  folder: string;
  isTest: boolean;
}

const TARGET_START = /\.(target|executableTarget|testTarget|macro)\(\s*name:\s*"([^"]+)"/g;
const LONGEST_CALL = 10_000;

/** The arguments that follow `start`, up to the call's end, without those of inner calls. */
function ownArguments(text: string, start: number): string {
  const end = Math.min(text.length, start + LONGEST_CALL);
  let own = "";
  for (let position = start, depth = 0; depth >= 0 && position < end; position++) {
    const character = text[position];
    if (character === "(") depth++;
    else if (character === ")") depth--;
    else if (depth === 0) own += character;
  }
  return own;
}

export function swiftTargets(tree: ProjectTree, manifest: string): SwiftTarget[] {
  const text = tree.text(manifest);
  return [...text.matchAll(TARGET_START)].flatMap((match) => {
    const name = match[2]!;
    const isTest = match[1] === "testTarget";
    const path = /\bpath:\s*"([^"]*)"/.exec(ownArguments(text, match.index + match[0].length))?.[1];
    const homes = [...(isTest ? ["Tests"] : []), "Sources", "Source", "src", "srcs"];
    const folder = (path === undefined ? homes.map((home) => `${home}/${name}`) : [path])
      .map((candidate) => joinPath(folderOf(manifest), candidate))
      .find((candidate) => tree.isFolder(candidate));
    return folder === undefined ? [] : [{ name: name.replace(/[^\p{L}\p{N}_]/gu, "_"), folder, isTest }];
  });
}
