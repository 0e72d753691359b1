import { mustFind, type Property } from '../model/ontology';
import { assign } from './match/assign';
import { Matcher } from './match/matcher';
import type { Matchable } from './match/reading';

/** Nobody reviews these pairs one by one, so they need more than a suggestion does. */
const SAFE = 0.6;

/** Pairs columns with one owner's properties. `context` are words that only repeat whose properties these are. */
export function matchProperties<C extends Matchable>(
  columns: readonly C[],
  properties: readonly Property[],
  context: readonly string[],
): Map<C, Property> {
  const matcher = new Matcher([{ name: context.join(' '), properties }]);
  const claims = columns.flatMap((column) => matcher.candidates(column).map((candidate) => ({ column, candidate })));
  return new Map([...assign(claims, SAFE)].map(([column, { property }]) => [column, mustFind(properties, property)]));
}
