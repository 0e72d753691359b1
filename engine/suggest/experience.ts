// What a workspace knows that a file and an ontology do not say.
import { distinctBy } from '../model/collections';
import type { Mapping, Values } from '../model/mapping';
import { findColumn } from '../model/names';
import { named, type Ontology } from '../model/ontology';
import type { ColumnProfile } from '../model/table';
import { asIdentifier } from './identifiers';
import type { Precedent } from './match/targets';

export interface Experience {
  precedents: Precedent[];
  /** For each entity, those of the values that are keys of its loaded nodes. */
  loadedKeys(values: string[]): Promise<Map<string, Set<string>>>;
}

export const NO_EXPERIENCE: Experience = { precedents: [], loadedKeys: async () => new Map() };

const MOSTLY_LOADED = 0.6;

/** The columns that the mappings read as they are. Give the newest mapping first. */
export function precedentsIn(mappings: readonly Mapping[], { entities }: Ontology): Precedent[] {
  const all = mappings.flatMap(({ name: mapping, columns, nodes: [subject, ...others], relations }) => {
    const within = (owner: string, values: Values): Precedent[] =>
      Object.entries(values).flatMap(([property, { column }]) =>
        column === undefined
          ? []
          : { header: findColumn(columns, column)?.displayName ?? column, owner, property, mapping },
      );
    return [
      ...(subject ? within(subject.entity, subject.properties) : []),
      ...relations.flatMap(({ relationship, properties }) => within(relationship, properties)),
      // A manager's name is no precedent for the subject's own.
      ...others
        .flatMap(({ entity, properties }) => within(entity, properties))
        .filter(({ owner, property }) => named(entities, owner)?.key?.join() === property)
        .map((precedent) => ({ ...precedent, isReference: true })),
    ];
  });
  return distinctBy(all, ({ mapping: _, ...what }) => JSON.stringify(what));
}

/** Small numbers and single letters are keys of everything. */
const isTellingKey = (value: string): boolean => value.length > 4 || /\p{L}.|.\p{L}/u.test(value);

/** For each column that holds the keys of one entity's loaded nodes, and no other's: that entity. */
export async function keyHolders(
  columns: readonly (ColumnProfile & { values: string[] })[],
  { loadedKeys }: Experience,
): Promise<Map<ColumnProfile, string>> {
  const sought = columns.filter(
    (column) => (column.valueType === 'text' || asIdentifier(column)) && column.values.some(isTellingKey),
  );
  const loaded = sought.length ? [...(await loadedKeys(sought.flatMap(({ values }) => values)))] : [];
  return new Map(
    sought.flatMap((column) => {
      const { values } = column;
      const [only, another] = loaded.filter(
        ([, keys]) => values.filter((value) => keys.has(value)).length >= values.length * MOSTLY_LOADED,
      );
      return only && !another ? [[column, only[0]] as const] : [];
    }),
  );
}
