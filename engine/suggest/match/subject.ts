// Which entity a table's rows are.
import { sum } from '../../model/collections';
import type { Entity } from '../../model/ontology';
import { assign, CLEAR, type Claim } from './assign';

export interface EntityFit {
  entity: Entity;
  /** How many columns it has a place for. */
  count: number;
  weight: number;
  hasKey: boolean;
}

/** Best first. A column that fits many entities, as `Name` does, says less about each. */
export function rankEntities<C>(
  entities: readonly Entity[],
  claims: readonly Claim<C>[],
  headStart = (_: Entity): number => 0,
): EntityFit[] {
  const byOwner = Map.groupBy(claims, ({ candidate }) => candidate.owner);
  const placed = entities.map((entity) => ({ entity, pairs: assign(byOwner.get(entity.name) ?? [], 0.4) }));
  const takers = Map.groupBy(
    placed.flatMap(({ pairs }) => [...pairs]),
    ([column]) => column,
  );
  return placed
    .map(({ entity, pairs }) => {
      const found = new Set([...pairs.values()].filter(({ score }) => score >= CLEAR).map(({ property }) => property));
      const weights = [...pairs].map(([column, { score }]) => {
        const all = sum((takers.get(column) ?? []).map(([, other]) => other.score ** 2));
        return score * (0.5 + (0.5 * score ** 2) / all);
      });
      return {
        entity,
        count: found.size,
        weight: sum(weights) + headStart(entity),
        hasKey: (entity.key ?? []).every((part) => found.has(part)),
      };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}
