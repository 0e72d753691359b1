import type { Property, PropertyType } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import { likeness, meaningOf, SAME, without } from './words';

export type Matchable = Pick<ColumnProfile, 'name' | 'header'> & Partial<Pick<ColumnProfile, 'valueType' | 'filled'>>;

const LIKELY = 0.6;
/** So many headers hold these words that one of them alone says little: `Manager Name` is not `name`. */
const VAGUE = new Set(['name', 'id', 'code', 'number', 'date', 'type', 'key']);
const HARMLESS = ['full', 'display', 'company', 'legal'];

const READABLE_AS: Partial<Record<PropertyType, PropertyType[]>> = {
  number: ['number', 'boolean'],
  date: ['date', 'datetime'],
  datetime: ['date', 'datetime'],
  boolean: ['boolean', 'number'],
};

function typeFits({ valueType, filled }: Matchable, { type }: Property): boolean {
  return !valueType || !filled || (READABLE_AS[type]?.includes(valueType) ?? true);
}

export const columnMeaning = ({ header, name }: Matchable): string[] => meaningOf(header.trim() || name);

/**
 * Pairs columns with an entity's or relationship's properties, best first and one to one. `context` are words that
 * only repeat whose properties these are. Two columns that fit a property equally well both stay unmatched.
 */
export function matchProperties<C extends Matchable>(
  columns: readonly C[],
  properties: readonly Property[],
  context: readonly string[],
): Map<C, Property> {
  const targets = properties.map((property) => ({
    property,
    names: [property.name, ...(property.formerNames ?? [])].map((name) => without(meaningOf(name), context)),
  }));
  const scored = columns.flatMap((column) => {
    const words = without(columnMeaning(column), context);
    return targets.flatMap(({ property, names }) => {
      const scores = names.map((name) => {
        const isVague = [name, words].some((side) => side.length === 1 && VAGUE.has(side[0] ?? ''));
        const score = likeness(words, name);
        return isVague && score < SAME
          ? Number(likeness(without(words, HARMLESS), without(name, HARMLESS)) >= SAME) * 0.8
          : score;
      });
      const byName = column.name === property.name ? 1.1 : Math.max(...scores);
      const score = typeFits(column, property) ? byName : byName * LIKELY;
      return score >= LIKELY ? [{ column, property, score }] : [];
    });
  });

  const matches = new Map<C, Property>();
  const settled = new Set<Property>();
  for (const { column, property, score } of scored.sort((a, b) => b.score - a.score)) {
    if (matches.has(column) || settled.has(property)) continue;
    settled.add(property);
    const hasRival = scored.some(
      (other) =>
        other.property === property && other.score === score && other.column !== column && !matches.has(other.column),
    );
    if (!hasRival || score >= SAME) matches.set(column, property);
  }
  return matches;
}
