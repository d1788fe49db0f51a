// What the likeliest code calls in other files, so that the reader need not look up a signature.
import { ImportResolver } from "../index/imports/resolver.ts";
import type { Index, IndexedFile } from "../index/model.ts";
import { exactTerm, FIELDS, inField } from "../index/terms.ts";
import { siblingsOf } from "../rank/neighbours.ts";
import type { CutFile } from "../rank/spans.ts";
import { type Excerpt, textOf } from "./excerpts.ts";

export interface Dependency {
  file: IndexedFile;
  /** The names used from it, each with the value of the excerpts that use it. */
  names: Map<string, number>;
}

const CALLED_NAME = /\b[A-Za-z_]\w{3,}(?=\()/g;
// In these languages, files of one folder see each other without an import.
const SHARES_FOLDER = /\.(go|java|kt|scala|cs|swift)$/;
const MAX_DECLARERS = 3;

function visibleFrom(index: Index, resolver: ImportResolver, { file, outline }: CutFile, name: string): number[] {
  const naming = outline.imports.filter(({ names }) => names.includes(name));
  const imports =
    naming.length > 0 ? naming : outline.imports.filter(({ names }) => names.length === 0 || names[0] === "*");
  const imported = imports.flatMap((each) => resolver.resolve(file, each)).map(({ id }) => id);
  return SHARES_FOLDER.test(file.path) ? [...imported, ...siblingsOf(index, file)] : imported;
}

/** The most used first. */
export function dependenciesOf(index: Index, excerpts: Excerpt[]): Dependency[] {
  const resolver = new ImportResolver(index);
  const found = new Map<number, Dependency>();
  for (const excerpt of excerpts) {
    const names = [...new Set(textOf(excerpt).match(CALLED_NAME))];
    index.postings.preload(names.map(exactTerm));
    for (const name of names) {
      const declarers = index.postings.holders(inField(exactTerm(name), FIELDS.declared));
      if (declarers.length === 0 || declarers.length > MAX_DECLARERS || declarers.includes(excerpt.source.file.id))
        continue;
      const id = visibleFrom(index, resolver, excerpt.source, name).find((each) => declarers.includes(each));
      if (id === undefined) continue;
      const { names: used } = found.getOrInsert(id, { file: index.files[id]!, names: new Map() });
      used.set(name, (used.get(name) ?? 0) + excerpt.value);
    }
  }
  const worth = ({ names }: Dependency): number => names.values().reduce((sum, value) => sum + value, 0);
  return [...found.values()].sort((a, b) => worth(b) - worth(a));
}
