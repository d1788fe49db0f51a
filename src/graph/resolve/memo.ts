// Remembers the answers of mutually recursive look-ups, so that none depends on which was asked first.
import type { Meaning } from "./meaning.ts";

type Key = string | number;
type Answers = Map<Key, { found: Meaning[]; isSettled: boolean }>;

const MOST_DEPTH = 400;

export class Memo {
  readonly #answers = new Map<object, Answers>();
  /** Answers cut short by meeting one that was under way. They hold only until the outermost look-up ends. */
  readonly #provisional: [Answers, Key][] = [];
  #cycles = 0;
  #depth = 0;

  of(subject: object, key: Key, compute: () => Meaning[]): Meaning[] {
    const answers = this.#answers.get(subject) ?? this.#answers.getOrInsert(subject, new Map());
    const known = answers.get(key);
    if (known?.isSettled) return known.found;
    if (known || this.#depth === MOST_DEPTH) {
      this.#cycles++;
      return known?.found ?? [];
    }
    const cyclesBefore = this.#cycles;
    const answer = { found: [] as Meaning[], isSettled: false };
    answers.set(key, answer);
    this.#depth++;
    answer.found = compute();
    this.#depth--;
    answer.isSettled = this.#cycles === cyclesBefore;
    if (answer.isSettled) return answer.found;
    this.#provisional.push([answers, key]);
    if (this.#depth === 0) for (const [holder, each] of this.#provisional.splice(0)) holder.delete(each);
    return answer.found;
  }
}
