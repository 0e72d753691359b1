// The columns of a version's tables. They are also what `build` writes as Parquet, so they are public.
import { distinctNames, ignoringCase } from '../model/names';
import {
  type Entity,
  type EventType,
  keyProperties,
  mustFind,
  type Ontology,
  type Owner,
  otherProperties,
  type Property,
  type PropertyType,
  type Relationship,
} from '../model/ontology';
import { LOAD_COLUMNS } from '../model/vault-tables';
import type { TableKind, VaultTable } from '../model/version';
import { identifier, type Sql } from './sql';

export interface GraphColumn {
  sql: Sql;
  name: string;
  property: Property;
}

export interface GraphColumns {
  /** What tells one node or edge from another: for an edge, its two ends and then its own key. */
  identity: GraphColumn[];
  values: GraphColumn[];
  /** The ontology's properties, in its order. */
  properties: GraphColumn[];
}

export interface EdgeColumns extends GraphColumns {
  from: GraphColumn[];
  to: GraphColumn[];
}

const BOOKKEEPING = ['_valid_from', '_valid_to', '_feed', '_row', '_origins', '_at', 'file_row_number'];
const GENERATED_KEY: Property = { name: '_key', type: 'text' };

/** An origin is `feed × ROWS_PER_FEED + row`. */
export const ROWS_PER_FEED = 2 ** 32;

/** An entity without a key is identified by one generated text. */
export const identityOf = (entity: Entity): Property[] =>
  entity.key?.length ? keyProperties(entity) : [GENERATED_KEY];

function columnsFor(owner: Owner, structural: readonly Property[]): GraphColumns {
  const everyProperty = [...structural, ...owner.properties];
  // SQL names ignore case, and the ontology's do not.
  const names = distinctNames([...BOOKKEEPING, ...everyProperty.map(({ name }) => name)], ignoringCase);
  const columns = new Map(
    everyProperty.map((property, index): [Property, GraphColumn] => {
      const name = names[BOOKKEEPING.length + index] as string;
      return [property, { sql: identifier(name), name, property }];
    }),
  );
  const pick = (properties: readonly Property[]): GraphColumn[] =>
    properties.map((property) => columns.get(property) as GraphColumn);
  return {
    identity: pick([...structural, ...keyProperties(owner)]),
    values: pick(otherProperties(owner)),
    properties: pick(owner.properties),
  };
}

export const nodeColumns = (entity: Entity): GraphColumns =>
  columnsFor(entity, entity.key?.length ? [] : [GENERATED_KEY]);

/** An entity's key, as the columns of something that refers to it. */
const referenceTo = (entity: string, role: string, { entities }: Ontology): Property[] =>
  identityOf(mustFind(entities, entity)).map((part) => ({
    ...part,
    name: part === GENERATED_KEY ? `_${role}_key` : `_${role}_${part.name}`,
  }));

/** An event's `identity` is its subject's key. */
export const eventColumns = (event: EventType, ontology: Ontology): GraphColumns =>
  columnsFor(event, referenceTo(event.subject, 'subject', ontology));

export function edgeColumns(relationship: Relationship, ontology: Ontology): EdgeColumns {
  const [from, to] = [referenceTo(relationship.from, 'from', ontology), referenceTo(relationship.to, 'to', ontology)];
  const columns = columnsFor(relationship, [...from, ...to]);
  return {
    ...columns,
    from: columns.identity.slice(0, from.length),
    to: columns.identity.slice(from.length, from.length + to.length),
  };
}

export const sqlOf = (columns: readonly GraphColumn[]): Sql[] => columns.map((column) => column.sql);

/**
 * `_origins` lists each value's origin, and is NULL where all are the version's own. Where only rules are the
 * exception, it is a far shorter list of marks, which are negative: one for each property that a rule may set.
 */
export const UNRULED_MARK = -1;
export const ruledMark = (valueIndex: number): number => -2 - valueIndex;

export const plainColumn = (name: string, type: PropertyType): GraphColumn => ({
  name,
  sql: identifier(name),
  property: { name, type },
});

export const timeColumns = (kind: TableKind): GraphColumn[] =>
  (kind === 'events' ? ['_at'] : ['_valid_from', '_valid_to']).map((name) => plainColumn(name, 'datetime'));

export const vaultColumnsOf = ({ kind, columns }: VaultTable): GraphColumn[] =>
  [...columns, ...LOAD_COLUMNS].map((name) =>
    plainColumn(
      name,
      name === 'load_dts' ? 'datetime' : kind === 'effectivity' && name === 'present' ? 'boolean' : 'text',
    ),
  );
