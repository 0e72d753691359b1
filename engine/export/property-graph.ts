// A version as labelled nodes and typed edges with one id each, for Neo4j, GraphML and RDF alike.
import { freeName } from '../model/names';
import {
  type EventType,
  mustFind,
  named,
  type Ontology,
  type Owner,
  ownersOf,
  type Relationship,
} from '../model/ontology';
import type { OpenTable } from '../query/version';
import { type EdgeColumns, type GraphColumn, sqlOf, timeColumns } from '../sql/graph-tables';
import { aliased, isAmong, join, literal, type Sql, sql } from '../sql/sql';
import { view } from '../sql/step';
import { displayText, isoTime } from '../sql/write-value';
import { type Excerpt, tablesIn } from './excerpt';

export interface Elements {
  /** The label, or the edges' type. */
  name: string;
  /** `version` and `subject` edges lead from a version or an event to the node that it is of. */
  role: 'type' | 'version' | 'subject';
  owner: Owner;
  rows: Sql;
  /** Text that an IRI can hold, and that no other node or edge has. */
  id: Sql;
  properties: GraphColumn[];
}

export interface Edges extends Elements {
  from: Sql;
  to: Sql;
}

export interface PropertyGraph {
  ontology: Ontology;
  hasHistory: boolean;
  nodes: Elements[];
  edges: Edges[];
}

const idOf = (name: string, key: readonly GraphColumn[]): Sql =>
  sql`concat_ws('/', ${join([literal(encodeURIComponent(name.toWellFormed())), ...key.map((part) => sql`url_encode(${displayText(part)})`)])})`;

const dated = (id: Sql, time: Sql): Sql => sql`(${id} || '@' || ${isoTime(time)})`;

/** With full history a node has only its key, and each of its versions is a node of its own. */
export function propertyGraph(excerpt: Excerpt): PropertyGraph {
  const hasHistory = excerpt.asOf === undefined;
  const graph: PropertyGraph = { ontology: excerpt.ontology, hasHistory, nodes: [], edges: [] };
  const free = (name: string): string =>
    freeName(name, (taken) => named(ownersOf(excerpt.ontology), taken) !== undefined);
  const attach = (node: Elements, role: Elements['role'], to: Sql, rows = node.rows): unknown =>
    graph.edges.push({
      name: free(role === 'version' ? 'VERSION_OF' : 'HAPPENED_TO'),
      role,
      owner: node.owner,
      rows,
      id: sql`(${node.id} || '/of')`,
      from: node.id,
      to,
      properties: [],
    });
  const entities = tablesIn(excerpt, 'nodes');

  for (const {
    name,
    owner,
    rows,
    columns: { identity, values },
  } of entities) {
    const node: Elements = {
      name,
      role: 'type',
      owner,
      rows,
      id: idOf(name, identity),
      properties: [...identity, ...values],
    };
    if (!hasHistory) {
      graph.nodes.push(node);
      continue;
    }
    const versions: Elements = {
      ...node,
      name: free(`${name}_version`),
      role: 'version',
      id: dated(node.id, sql`_valid_from`),
      properties: [...node.properties, ...timeColumns('nodes')],
    };
    graph.nodes.push(
      { ...node, properties: identity, rows: view(sql`SELECT DISTINCT ${join(sqlOf(identity))} FROM ${rows}`) },
      versions,
    );
    attach(versions, 'version', node.id);
  }

  for (const { name, owner, rows, columns } of tablesIn(excerpt, 'edges')) {
    const [{ from, to, identity, properties }, relationship] = [columns as EdgeColumns, owner as Relationship];
    graph.edges.push({
      name,
      role: 'type',
      owner,
      rows,
      id: hasHistory ? dated(idOf(name, identity), sql`_valid_from`) : idOf(name, identity),
      from: idOf(relationship.from, from),
      to: idOf(relationship.to, to),
      properties: hasHistory ? [...properties, ...timeColumns('edges')] : properties,
    });
  }

  for (const {
    name,
    owner,
    rows,
    columns: { identity, values },
  } of tablesIn(excerpt, 'events')) {
    const subjects = mustFind<OpenTable>(entities, (owner as EventType).subject);
    // Several may happen to one subject at one time. Their values order them, so that an id outlasts a reordered file.
    const numbered = view(sql`SELECT * REPLACE (row_number() OVER (
      PARTITION BY ${join([...sqlOf(identity), sql`_at`])} ORDER BY ${join([...sqlOf(values), sql`_feed`])}) AS _row) FROM ${rows}`);
    const label = named(entities, name) ? free(`${name}_event`) : name;
    const events: Elements = {
      name: label,
      role: 'type',
      owner,
      rows: numbered,
      id: sql`(${dated(idOf(label, identity), sql`_at`)} || '/' || CAST(_row AS VARCHAR))`,
      properties: [...identity, ...timeColumns('events'), ...values],
    };
    const keys = sql`(SELECT ${join(aliased(sqlOf(subjects.columns.identity), 'k'))} FROM ${subjects.rows})`;
    graph.nodes.push(events);
    attach(
      events,
      'subject',
      idOf(subjects.name, identity),
      view(sql`SELECT * FROM ${numbered} WHERE ${isAmong(sqlOf(identity), keys)}`),
    );
  }
  return graph;
}
