import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join as joinPath } from 'node:path';
import { groupBy } from '../model/collections';
import { distinctNames, ignoringCase } from '../model/names';
import { mustFind, namesOf } from '../model/ontology';
import type { GraphTable } from '../model/version';
import { REJECT_COLUMNS, rejectsAsCsv } from '../query/rejects';
import type { GraphVersion } from '../query/version';
import type { Session } from '../run/session';
import { PARQUET } from '../run/session';
import { edgeColumns, eventColumns, type GraphColumn, type GraphColumns, nodeColumns } from '../sql/graph-tables';
import { join, literal, type Sql, sql, unionAll } from '../sql/sql';
import { given } from '../sql/step';
import {
  csvHeader,
  displayText,
  isoTime,
  jsonKey,
  jsonProperties,
  spreadsheetSafe,
  writtenValue,
} from '../sql/write-value';
import { SYSTEM_EVENTS, systemEventsOf } from './system-events';

export const EXPORT_FORMATS = ['parquet', 'csv', 'jsonl'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const CSV = sql`FORMAT csv, HEADER`;
const INTERVAL = sql`${isoTime(sql`_valid_from`)} AS "validFrom", ${isoTime(sql`_valid_to`)} AS "validTo"`;

/** A type's name as a file name on any system: characters that a path would misread are percent-encoded. */
const safeFileName = (name: string): string =>
  [...name]
    .slice(0, 60)
    .join('')
    .replace(/^\.|[\p{Cc}<>:"/\\|?*%]/gu, (unsafe) => `%${unsafe.charCodeAt(0).toString(16).padStart(2, '0')}`);

function lifeEvents({
  ontology,
  manifest,
}: GraphVersion): { name: string; entity: string; identity: GraphColumn[]; rows: Sql }[] {
  return manifest.nodes.flatMap(({ name: entity, tableId }) => {
    const { identity } = nodeColumns(mustFind(ontology.entities, entity));
    return systemEventsOf(given(tableId), identity).map((rows, kind) => ({
      name: SYSTEM_EVENTS[kind] as string,
      entity,
      identity,
      rows,
    }));
  });
}

const eventLines = (
  name: string,
  entity: string,
  { identity, properties }: Omit<GraphColumns, 'values'>,
  rows: Sql,
): Sql =>
  sql`SELECT ${literal(name)} AS event, ${literal(entity)} AS entity, ${jsonKey(identity)} AS subject, ${isoTime(sql`_at`)} AS "at",
    ${jsonProperties(properties)} AS properties FROM ${rows}`;

async function writeJsonLines(session: Session, { ontology, manifest }: GraphVersion, folder: string): Promise<void> {
  const write = async (name: string, queries: Sql[]): Promise<void> => {
    const path = joinPath(folder, `${name}.jsonl`);
    if (queries.length === 0) return writeFile(path, '');
    await session.run(sql`COPY (${unionAll(queries)}) TO ${literal(path)} (FORMAT json)`);
  };
  await write(
    'nodes',
    manifest.nodes.map(({ name, tableId }) => {
      const { identity, properties } = nodeColumns(mustFind(ontology.entities, name));
      return sql`SELECT ${literal(name)} AS entity, ${jsonKey(identity)} AS key, ${INTERVAL}, ${jsonProperties(properties)} AS properties
        FROM ${given(tableId)}`;
    }),
  );
  await write(
    'edges',
    manifest.edges.map(({ name, tableId }) => {
      const { from, to, properties } = edgeColumns(mustFind(ontology.relationships, name), ontology);
      return sql`SELECT ${literal(name)} AS relationship, ${jsonKey(from)} AS "from", ${jsonKey(to)} AS "to", ${INTERVAL},
        ${jsonProperties(properties)} AS properties FROM ${given(tableId)}`;
    }),
  );
  await write('events', [
    ...manifest.events.map(({ name, tableId }) => {
      const event = mustFind(ontology.events, name);
      return eventLines(name, event.subject, eventColumns(event, ontology), given(tableId));
    }),
    ...lifeEvents({ ontology, manifest }).map(({ name, entity, identity, rows }) =>
      eventLines(name, entity, { identity, properties: [] }, rows),
    ),
  ]);
  await write('rejects', [sql`SELECT ${REJECT_COLUMNS} FROM ${given(manifest.rejectsTableId)}`]);
}

function csvColumn(column: GraphColumn): Sql {
  const { type } = column.property;
  const value = type === 'list' ? sql`to_json(${column.sql})` : writtenValue(column);
  return sql`${type === 'text' || type === 'enum' ? spreadsheetSafe(value) : value} AS ${csvHeader(column.name)}`;
}

/** One table for all entities, so a key is text: its one part, or a JSON array of several. */
async function writeLifeEvents(
  session: Session,
  version: GraphVersion,
  folder: string,
  format: 'parquet' | 'csv',
): Promise<void> {
  const safe = format === 'csv' ? spreadsheetSafe : (text: Sql): Sql => text;
  for (const [name, events] of groupBy(lifeEvents(version), (event) => event.name)) {
    const query = unionAll(
      events.map(({ entity, identity, rows }) => {
        const key =
          identity.length === 1 ? displayText(identity[0] as GraphColumn) : sql`CAST(${jsonKey(identity)} AS VARCHAR)`;
        return sql`SELECT ${safe(literal(entity))} AS _entity, ${safe(key)} AS _subject, ${format === 'csv' ? isoTime(sql`_at`) : sql`_at`} AS _at FROM ${rows}`;
      }),
    );
    await session.run(
      sql`COPY (${query}) TO ${literal(joinPath(folder, `${name}.${format}`))} (${format === 'csv' ? CSV : PARQUET})`,
    );
  }
}

async function writeTables(
  session: Session,
  { ontology, manifest }: GraphVersion,
  folder: string,
  format: 'parquet' | 'csv',
): Promise<void> {
  const copies: [from: string, to: string][] = [];
  const write = async (tableId: string, path: string, asCsv: Sql): Promise<unknown> =>
    format === 'parquet'
      ? copies.push([session.store.tablePath(tableId), `${path}.parquet`])
      : session.run(sql`COPY (${asCsv}) TO ${literal(`${path}.csv`)} (${CSV})`);
  const writeAll = async (
    kind: string,
    tables: GraphTable[],
    columnsOf: (name: string) => GraphColumns,
    times = [sql`_valid_from`, sql`_valid_to`],
  ): Promise<void> => {
    await mkdir(joinPath(folder, kind));
    const fileNames = distinctNames(namesOf(tables).map(safeFileName), ignoringCase);
    for (const [index, { name, tableId }] of tables.entries()) {
      const { identity, values } = columnsOf(name);
      const asCsv = sql`SELECT ${join([...identity, ...values].map(csvColumn))},
        ${join(times.map((time) => sql`${isoTime(time)} AS ${time}`))}, _feed, _row FROM ${given(tableId)}`;
      await write(tableId, joinPath(folder, kind, `${fileNames[index]}`), asCsv);
    }
  };
  await writeAll('nodes', manifest.nodes, (name) => nodeColumns(mustFind(ontology.entities, name)));
  await writeAll('edges', manifest.edges, (name) => edgeColumns(mustFind(ontology.relationships, name), ontology));
  await writeAll('events', manifest.events, (name) => eventColumns(mustFind(ontology.events, name), ontology), [
    sql`_at`,
  ]);
  await write(manifest.rejectsTableId, joinPath(folder, 'rejects'), rejectsAsCsv(given(manifest.rejectsTableId)));
  await Promise.all([
    writeLifeEvents(session, { ontology, manifest }, joinPath(folder, 'events'), format),
    ...copies.map((paths) => copyFile(...paths)),
  ]);
}

/** Writes a version, with its full history, into an empty folder. */
export async function exportVersion(
  session: Session,
  version: GraphVersion,
  folder: string,
  format: ExportFormat,
): Promise<void> {
  if (format === 'jsonl') await writeJsonLines(session, version, folder);
  else await writeTables(session, version, folder, format);
  const { report, nodes, edges, events } = version.manifest;
  const feedsOf = (tables: GraphTable[]): object => Object.fromEntries(tables.map(({ name, feeds }) => [name, feeds]));
  const feeds = { nodes: feedsOf(nodes), edges: feedsOf(edges), events: feedsOf(events) };
  await writeFile(joinPath(folder, 'report.json'), `${JSON.stringify({ ...report, feeds }, null, 2)}\n`);
}
