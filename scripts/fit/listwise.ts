// Fits a linear model so that a softmax over each list of candidates favours the right ones.
import { softmax } from "../../src/rank/softmax.ts";
import { blended, type FittedWeights } from "../../src/rank/weights.ts";

export interface List {
  /** One row of signal values for each candidate. */
  rows: Float32Array[];
  /** Each candidate's share of the truth. They sum to 1. */
  targets: number[];
  /** Points that each candidate has whatever the weights are. */
  offsets: number[];
  /** `Query.length`, which blends each signal's two weights. */
  length: number;
  importance: number;
}

export interface Penalties {
  /** Pulls weights towards 0. */
  size: number;
  /** Pulls each signal's two weights towards each other. */
  difference: number;
  /** The lowest weight, by signal. */
  floors?: number[];
}

const STEPS = 120;
const LEARNING_RATE = 0.25;

export function scoresOf({ rows, offsets, length }: List, pairs: number[][]): number[] {
  const weights = Float64Array.from(pairs, (pair) => blended(pair, length));
  return rows.map((row, at) => {
    let score = offsets[at]!;
    for (let signal = 0; signal < weights.length; signal++) score += weights[signal]! * row[signal]!;
    return score;
  });
}

export function lossOf({ targets }: List, chances: number[]): number {
  return -targets.reduce((sum, target, at) => sum + (target > 0 ? target * Math.log(chances[at]!) : 0), 0);
}

function gradientOf(lists: List[], pairs: number[][], penalties: Penalties): number[][] {
  const gradient = pairs.map(([short, long]) => [
    penalties.size * short! + penalties.difference * (short! - long!),
    penalties.size * long! + penalties.difference * (long! - short!),
  ]);
  const total = lists.reduce((sum, list) => sum + list.importance, 0);
  const slope = new Float64Array(pairs.length);
  for (const list of lists) {
    slope.fill(0);
    for (const [at, chance] of softmax(scoresOf(list, pairs)).entries()) {
      const error = ((chance - list.targets[at]!) * list.importance) / total;
      const row = list.rows[at]!;
      for (let signal = 0; signal < slope.length; signal++) slope[signal]! += error * row[signal]!;
    }
    for (const [signal, pair] of gradient.entries()) {
      pair[0]! += slope[signal]! * (1 - list.length);
      pair[1]! += slope[signal]! * list.length;
    }
  }
  return gradient;
}

/** Adam. The first `signalCount` values of each row are used. Returns each signal's short and long weight. */
export function fitListwise(lists: List[], signalCount: number, penalties: Penalties): number[][] {
  const zeros = (): number[][] => Array.from({ length: signalCount }, () => [0, 0]);
  const [pairs, momentum, variance] = [zeros(), zeros(), zeros()];
  for (let step = 1; step <= STEPS; step++) {
    const rate = LEARNING_RATE * Math.min(1, 2 - (2 * step) / STEPS);
    for (const [signal, slopes] of gradientOf(lists, pairs, penalties).entries()) {
      for (const [end, slope] of slopes.entries()) {
        momentum[signal]![end] = 0.85 * momentum[signal]![end]! + 0.15 * slope;
        variance[signal]![end] = 0.9 * variance[signal]![end]! + 0.1 * slope ** 2;
        const spread = Math.sqrt(variance[signal]![end]! / (1 - 0.9 ** step)) + 1e-8;
        pairs[signal]![end]! -= (rate * momentum[signal]![end]!) / (1 - 0.85 ** step) / spread;
        pairs[signal]![end] = Math.max(penalties.floors?.[signal] ?? Number.NEGATIVE_INFINITY, pairs[signal]![end]!);
      }
    }
  }
  return pairs;
}

export function namedWeights(names: string[], pairs: number[][]): FittedWeights {
  return Object.fromEntries(pairs.map((pair, at) => [names[at], pair.map((weight) => Number(weight.toFixed(2)))]));
}

const FOLDS = 4;

/** Deals the repositories, largest first, into groups of about equal size. */
export function foldsOf(items: { repo: string }[]): Set<string>[] {
  const bySize = [...Map.groupBy(items, ({ repo }) => repo)].sort(([, a], [, b]) => b.length - a.length);
  const names = bySize.map(([repo]) => repo);
  return Array.from({ length: FOLDS }, (_, fold) => new Set(names.filter((_, at) => at % FOLDS === fold)));
}

/** For each list, its scores under weights fitted without any list of its repository. */
export function scoresLeavingRepositoriesOut<L extends List & { repo: string }>(
  lists: L[],
  fit: (training: L[]) => number[][],
): Map<L, number[]> {
  const scores = new Map<L, number[]>();
  for (const leftOut of foldsOf(lists)) {
    const pairs = fit(lists.filter(({ repo }) => !leftOut.has(repo)));
    for (const list of lists.filter(({ repo }) => leftOut.has(repo))) scores.set(list, scoresOf(list, pairs));
  }
  return scores;
}
