// Small made-up repositories with their cases. Each file holds the cases, then each source after a `=== PATH` line.
import type { Case } from "./case.ts";
import { parseCases } from "./cases-file.ts";
import go from "./fixtures/go-shortener.txt" with { type: "text" };
import python from "./fixtures/python-library.txt" with { type: "text" };
import ruby from "./fixtures/ruby-bookings.txt" with { type: "text" };
import typescript from "./fixtures/typescript-recipes.txt" with { type: "text" };

interface Fixture {
  files: Record<string, string>;
  cases: Case[];
}

const FIXTURES = {
  "python-library": python,
  "typescript-recipes": typescript,
  "go-shortener": go,
  "ruby-bookings": ruby,
};
/** Well under half of each repository, so that a pack has to choose. */
export const FIXTURE_BUDGET = 600;

export function sampleFixtures(): Promise<Fixture[]> {
  return Array.fromAsync(Object.entries(FIXTURES), async ([name, text]) => {
    const [cases = "", ...sources] = text.split(/^=== /m);
    const files = sources.map((source) => [
      source.slice(0, source.indexOf("\n")),
      source.slice(source.indexOf("\n") + 1),
    ]);
    return {
      files: Object.fromEntries(files),
      cases: (await parseCases({ text: cases, path: name })).map((each) => ({ ...each, task_type: name })),
    };
  });
}
