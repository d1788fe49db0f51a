export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** `part` over `whole`, and 0 when there is no whole. */
export function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function mean(values: number[]): number {
  return share(sum(values), values.length);
}

/** The least value that `fraction` of them do not exceed; 0 when there are none. */
export function percentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1] ?? 0;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

/** Sums up each measure, over the rows that have it. */
export function summaryOf<Row extends Partial<Record<keyof Row, number>>>(
  rows: (Row | undefined)[],
  summarize: (values: number[]) => number = mean,
): Row | undefined {
  const entries = rows.flatMap((row) => Object.entries(row ?? {})).filter(([, value]) => value !== undefined);
  const groups = [...Map.groupBy(entries, ([name]) => name)];
  const summary = groups.map(([name, group]) => [name, summarize(group.map(([, value]) => value as number))]);
  return groups.length > 0 ? Object.fromEntries(summary) : undefined;
}

export function percent(fraction: number | undefined, digits = 0): string {
  return fraction === undefined ? "-" : `${(fraction * 100).toFixed(digits)}%`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** An ISO time, to the second. */
export function clockTime(time: string): string {
  return time.slice(0, 19).replace("T", " ");
}
