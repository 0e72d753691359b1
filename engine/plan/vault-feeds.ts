// The vault reads the same selected records as the graph, but every cell as text. A feed is rewritten to say so.
import { distinct, own } from '../model/collections';
import { type MappedNode, type Mapping, nodeWithId, type Value, type Values } from '../model/mapping';
import { freeName } from '../model/names';
import { type Entity, mustFind, named, type Ontology } from '../model/ontology';
import { EMPTY_VAULT, vaultColumns, vaultValue } from '../model/vault';
import { quoted } from '../model/wording';
import { nullOf } from '../sql/dialect';
import { any, NULL, type Sql, unknown } from '../sql/sql';
import type { Check } from './check';
import type { Feed } from './feeds';
import type { NodeRecords, RecordNode } from './record-nodes';
import type { ReadFeed } from './rejects';

/** No node of a mapping has this id. */
const TEXT_NODE = '';

const nameOf = ({ column, formula }: Value): string => JSON.stringify([column, formula]);

export function hubKey(mapping: Mapping, id: string, { entities }: Ontology): Value[] {
  const { entity, properties } = nodeWithId(mapping, id) as MappedNode;
  return (mustFind(entities, entity).key ?? []).map((part) => properties[part] as Value);
}

/** The nodes of `erased` entities with only what says who they are, typed, as a list of deleted subjects has it. */
function identityNodes({ nodes }: Mapping, erased: readonly Entity[]): MappedNode[] {
  return nodes.flatMap(({ id, entity, action, match, properties }) => {
    const key = named(erased, entity)?.key;
    const by = (names: readonly string[]): Values =>
      Object.fromEntries(names.map((name) => [name, properties[name] as Value]));
    if (!named(erased, entity)) return [];
    if (action !== 'match' || !match) return [{ id, entity, action, properties: by(key ?? []) }];
    const hasKey = key?.length && key.every((part) => own(properties, part));
    return [
      { id, entity, action, match, properties: by([match.property]) },
      ...(hasKey ? [{ id, entity, action, properties: by(key) }] : []),
    ];
  });
}

/** `erased` are the entities that have deleted subjects. */
export function asTextFeed(feed: Feed, ontology: Ontology, erased: readonly Entity[]): [Feed, Ontology] {
  const { name, source, columns, filter, melt, tenantColumn, recordIdColumn, vault = EMPTY_VAULT } = feed.mapping;
  const values = [
    ...vault.hubs.flatMap(({ node }) => hubKey(feed.mapping, node, ontology)),
    ...vaultColumns(vault).map(({ column }) => vaultValue(column)),
  ];
  const properties: Values = Object.fromEntries(values.map((value) => [nameOf(value), value]));
  const entity = {
    name: freeName('Text', (taken) => named(ontology.entities, taken) !== undefined),
    properties: Object.keys(properties).map((property) => ({ name: property, type: 'text' as const })),
  };
  const identities = identityNodes(feed.mapping, erased);
  // The first node is taken for the subject.
  const at = Number(identities[0] !== undefined && identities[0].id === feed.mapping.nodes[0]?.id);
  const nodes = identities.toSpliced(at, 0, { id: TEXT_NODE, entity: entity.name, action: 'create', properties });
  const mapping = {
    name,
    source,
    columns,
    filter,
    melt,
    tenantColumn,
    recordIdColumn,
    nodes,
    relations: [],
    events: [],
  };
  return [
    { ...feed, mapping, logged: [] },
    { ...ontology, entities: [...ontology.entities, entity] },
  ];
}

/** Undefined where the file lacks an optional column. */
export const cellOf = ({ nodes }: NodeRecords, value: Value): RecordNode['others'][number] | undefined =>
  nodes.find(({ node }) => node.id === TEXT_NODE)?.others.find(({ property }) => property.name === nameOf(value));

export const textOf = (records: NodeRecords, value: Value): Sql => cellOf(records, value)?.value ?? nullOf('text');

/** The graph reports blank keys itself, so these are for a mapping that feeds the vault alone. */
export function blankKeyChecks({ feed: { mapping }, parts: [records] }: ReadFeed, ontology: Ontology): Check[] {
  const hubs = (mapping.vault?.hubs ?? []).filter(({ expectNullKey }) => !expectNullKey);
  return hubs.map(({ node }) => {
    const key = hubKey(mapping, node, ontology);
    return {
      fails: any(key.map((part) => unknown(textOf(records as NodeRecords, part)))),
      code: 'missing_key',
      column: distinct(key.flatMap((part) => cellOf(records as NodeRecords, part)?.columnName ?? [])).join(', '),
      value: NULL,
      message: `The key of the hub ${quoted(node)} is blank, so the hub and its satellites get no row.`,
      losesRow: false,
    };
  });
}
