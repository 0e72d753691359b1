export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, next) => total + next, 0);

/** The positions of items that an earlier item equals. */
export function repeatedAt(items: readonly string[]): number[] {
  const seen = new Set<string>();
  return items.flatMap((item, index) => (seen.size === seen.add(item).size ? [index] : []));
}

/** Reads a record whose keys are people's names for things, "constructor" included. */
export const own = <T>(record: Record<string, T> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** By code unit, so that an order never depends on the machine's locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

export const inChunks = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

export function memoised<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as V);
}

/** The first of the items that have each key. */
export const distinctBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...Map.groupBy(items, keyOf).values()].map(([first]) => first as T);
