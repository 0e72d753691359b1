// The graph as it is at present, as the difference from what the database has.
import { type Edges, type Elements, propertyGraph } from '../export/property-graph';
import { distinct, sum } from '../model/collections';
import type { Neo4jDestination } from '../model/destination';
import { distinctNames } from '../model/names';
import { named, namesOf } from '../model/ontology';
import type { Session } from '../run/session';
import { quotient } from '../sql/dialect';
import { join, literal, NULL, type Sql, sql } from '../sql/sql';
import { table } from '../sql/step';
import { writtenValue } from '../sql/write-value';
import type { Deliver } from './delivery';
import { cypherName, ID, Neo4jDatabase } from './neo4j-database';
import { inventoryOf, inventoryThere, readState, writeState } from './neo4j-state';

/** A transaction has up to 10,000 rows, and fewer where they are long. */
const BATCH_BYTES = 4_000_000;
const BYTES_EACH = 400;

interface Statement {
  step: string;
  /** Run for each `row`, a list. */
  cypher: string;
  cells: Sql[];
  rows: Sql;
}

const propertyNames = ({ properties }: Elements): string[] => distinctNames([ID, ...namesOf(properties)]).slice(1);

/** A row starts with the id, and an edge's two ends. */
const endsIn = (marker: string): string => `MATCH (a:${marker} {${ID}: row[1]}), (b:${marker} {${ID}: row[2]})`;

/** Only the properties that are ours are set or cleared, so what others have added stays. */
function upsert(set: Elements & Partial<Edges>, marker: string, ours: readonly string[], fresh: Sql): Statement {
  const { name, id, from, to, properties, rows } = set;
  const names = propertyNames(set);
  const values = properties.map(
    ({ property: { type } }, index) => `${type === 'date' || type === 'datetime' ? type : ''}(row[${index + 3}])`,
  );
  const assignments = ours.map((property) => `${cypherName(property)}: ${values[names.indexOf(property)] ?? 'null'}`);
  const found = from
    ? `${endsIn(marker)} MERGE (a)-[it:${cypherName(name)} {${ID}: row[0]}]->(b)`
    : `MERGE (it:${marker} {${ID}: row[0]}) SET it:${cypherName(name)}`;
  return {
    step: `Sending ${name}`,
    cypher: `${found} SET it += {${assignments.join(', ')}}`,
    cells: [id, from ?? NULL, to ?? NULL, ...properties.map(writtenValue)],
    rows: sql`${rows} WHERE ${id} IN (SELECT id FROM ${fresh} WHERE name = ${literal(name)})`,
  };
}

/** A node that somebody else's relationship leads to is emptied instead, so that the relationship stays. */
function removal(name: string, isEdge: boolean, marker: string, ours: readonly string[], gone: Sql): Statement {
  const cleared = [
    `it:${marker}:${cypherName(name)}`,
    ...[ID, ...ours].map((property) => `it.${cypherName(property)}`),
  ];
  return {
    step: `Removing ${name}`,
    cypher: isEdge
      ? `${endsIn(marker)} MATCH (a)-[it:${cypherName(name)} {${ID}: row[0]}]->(b) DELETE it`
      : `MATCH (it:${marker} {${ID}: row[0]}) WITH it, EXISTS { (it)--() } AS isWanted
        FOREACH (_ IN CASE WHEN isWanted THEN [1] ELSE [] END | REMOVE ${cleared.join(', ')} SET it:MapwrightRemoved)
        FOREACH (_ IN CASE WHEN isWanted THEN [] ELSE [1] END | DELETE it)`,
    cells: [sql`id`, sql`start`, sql`"end"`],
    rows: sql`${gone} WHERE name = ${literal(name)} AND (start IS NOT NULL) = ${literal(isEdge)}`,
  };
}

async function* batchesOf(session: Session, { cells, rows }: Statement): AsyncGenerator<unknown[]> {
  const lines =
    table(sql`SELECT line, ${quotient(sql`CAST(sum(strlen(line) + ${BYTES_EACH}) OVER (ROWS UNBOUNDED PRECEDING) AS BIGINT)`, BATCH_BYTES)} AS batch
    FROM (SELECT CAST(json_array(${join(cells)}) AS VARCHAR) AS line FROM ${rows})`);
  for (const { batch } of await session.rows<{ batch: number }>(
    sql`SELECT DISTINCT batch FROM ${lines} ORDER BY batch`,
  ))
    yield JSON.parse(
      await session.value<string>(sql`SELECT '[' || string_agg(line, ',') || ']' FROM ${lines} WHERE batch = ${batch}`),
    );
}

export const pushToNeo4j: Deliver<Neo4jDestination> = async (
  session,
  to,
  { graph, version, owner, isRebuild, ...access },
  onProgress,
) => {
  const database = await Neo4jDatabase.connect(to, access, owner);
  try {
    const { marker } = database;
    onProgress({ done: 0, total: 1, step: 'Comparing' });
    await database.run(`CREATE CONSTRAINT ${marker} IF NOT EXISTS FOR (n:${marker}) REQUIRE n.${ID} IS UNIQUE`);
    const state = await readState(database, owner);
    const wanted = propertyGraph(graph);
    const sets = [...wanted.nodes, ...wanted.edges];
    const [before, now] = [
      await inventoryThere(session, database, isRebuild ? { properties: [] } : state),
      inventoryOf(wanted),
    ];
    const fresh = table(sql`SELECT id, name FROM ${now} ANTI JOIN ${before} USING (id, print)`);
    const gone = table(sql`SELECT id, name, start, "end" FROM ${before} old ANTI JOIN ${now} new
      ON old.id = new.id AND old.start IS NOT DISTINCT FROM new.start AND old."end" IS NOT DISTINCT FROM new."end"`);
    const changed = await session.rows<{ name: string; count: number }>(
      sql`SELECT name, count(*) AS count FROM ${fresh} GROUP BY name`,
    );
    const ended = await session.rows<{ name: string; isEdge: boolean; count: number }>(
      sql`SELECT name, start IS NOT NULL AS "isEdge", count(*) AS count FROM ${gone} GROUP BY ALL ORDER BY "isEdge" DESC, name`,
    );
    const [written, removed] = [changed, ended].map((counts) => sum(counts.map(({ count }) => count))) as [
      number,
      number,
    ];

    const ours = new Map(state.properties);
    for (const set of sets) ours.set(set.name, distinct([...(ours.get(set.name) ?? []), ...propertyNames(set)]));
    await writeState(database, owner, { properties: [...ours] });
    const statements = [
      ...sets
        .filter(({ name }) => named(changed, name))
        .map((set) => upsert(set, marker, ours.get(set.name) ?? [], fresh)),
      ...ended.map(({ name, isEdge }) => removal(name, isEdge, marker, ours.get(name) ?? [], gone)),
    ];
    let done = 0;
    for (const statement of statements) {
      for await (const rows of batchesOf(session, statement)) {
        onProgress({ done, total: written + removed, step: statement.step });
        await database.run(`UNWIND $rows AS row ${statement.cypher}`, { rows });
        done += rows.length;
      }
    }
    const counts = await session.row<{ nodes: number; edges: number }>(
      sql`SELECT count(*) - count(start) AS nodes, count(start) AS edges FROM ${now}`,
    );
    const whole = { tableId: now.step.id, ...counts };
    await writeState(
      database,
      owner,
      { whole, properties: sets.map((set) => [set.name, propertyNames(set)]) },
      version,
    );
    return { holds: [], written, removed, tableIds: [whole.tableId] };
  } finally {
    await database.close();
  }
};
