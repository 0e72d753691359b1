// What a Neo4j database has from earlier pushes. It is noted there, so that a wiped or restored database is noticed.

import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Edges, Elements, PropertyGraph } from '../export/property-graph';
import { readablePath, type Session } from '../run/session';
import { tableKey } from '../run/store';
import { hashOf, nullOf } from '../sql/dialect';
import { literal, type Sql, sql } from '../sql/sql';
import { given, stored, type Table, table } from '../sql/step';
import { unionAll } from '../sql/union';
import { fingerprintOf } from '../sql/write-value';
import { ID, type Neo4jDatabase } from './neo4j-database';

export interface PushState {
  /** Absent while a push is under way, and so after one that was cut off. */
  whole?: { tableId: string; nodes: number; edges: number };
  /** By label or type: the properties that a push may have set. */
  properties: [name: string, properties: string[]][];
}

const NO_TEXT = nullOf('text');

/** Every node and edge: `id`, `name`, an edge's `start` and `end`, and a `print` that changes with those and its properties. */
export function inventoryOf({ nodes, edges }: PropertyGraph): Table {
  const listed = ({ id, name, rows, properties, from = NO_TEXT, to = NO_TEXT }: Elements & Partial<Edges>): Sql => {
    const shape = literal(JSON.stringify(properties.map((column) => [column.name, column.property.type])));
    return sql`SELECT ${id}, ${literal(name)}, ${from}, ${to}, ${hashOf([shape, from, to, fingerprintOf(properties)])} FROM ${rows}`;
  };
  const columns = sql`SELECT ${NO_TEXT} AS id, ${NO_TEXT} AS name, ${NO_TEXT} AS start, ${NO_TEXT} AS "end", ${hashOf([NO_TEXT])} AS print WHERE FALSE`;
  return stored(unionAll([columns, ...nodes.map(listed), ...edges.map(listed)]));
}

export async function readState(database: Neo4jDatabase, owner: string): Promise<PushState> {
  const [found] = await database.run('MATCH (note:MapwrightPush {owner: $owner}) RETURN note.state AS state', {
    owner,
  });
  return found ? JSON.parse(found.get('state')) : { properties: [] };
}

export const writeState = (
  database: Neo4jDatabase,
  owner: string,
  state: PushState,
  version?: number,
): Promise<unknown> =>
  database.run(
    'MERGE (note:MapwrightPush {owner: $owner}) SET note.state = $state, note.version = toInteger($version)',
    {
      owner,
      state: JSON.stringify(state),
      version: version ?? null,
    },
  );

/** Asks the database for its ids. Their prints are unknown, so all that is wanted gets sent. */
async function takeStock(session: Session, database: Neo4jDatabase): Promise<Sql> {
  const { marker } = database;
  const path = session.store.scratchPath();
  const queries = [
    `MATCH (n:${marker}) WHERE n.${ID} IS NOT NULL RETURN n.${ID} AS id`,
    `MATCH (a:${marker})-[r]->(b:${marker}) WHERE r.${ID} IS NOT NULL RETURN r.${ID} AS id, type(r) AS name, a.${ID} AS start, b.${ID} AS end`,
  ];
  await pipeline(async function* () {
    for (const query of queries)
      for await (const row of database.stream(query)) yield `${JSON.stringify(row.toObject())}\n`;
  }, createWriteStream(path));
  return table(sql`SELECT id, coalesce(name, url_decode(split_part(id, '/', 1))) AS name, start, "end", CAST(NULL AS UBIGINT) AS print
    FROM read_json(${readablePath(path)}, format = 'newline_delimited', columns = {id: 'VARCHAR', name: 'VARCHAR', start: 'VARCHAR', "end": 'VARCHAR'})`);
}

/** The inventory of what is there now. */
export async function inventoryThere(session: Session, database: Neo4jDatabase, { whole }: PushState): Promise<Sql> {
  const count = async (pattern: string): Promise<number> =>
    (await database.run(`MATCH ${pattern} RETURN count(it) AS count`))[0]?.get('count');
  // Neo4j keeps these counts ready. The second includes others' relationships.
  const [nodes, edges] = [await count(`(it:${database.marker})`), await count(`(:${database.marker})-[it]->()`)];
  const isAsLeft =
    whole && whole.nodes === nodes && whole.edges <= edges && (await session.store.has(tableKey(whole.tableId)));
  return isAsLeft ? given(whole.tableId) : takeStock(session, database);
}
