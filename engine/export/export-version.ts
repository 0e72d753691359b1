import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join as joinPath } from 'node:path';
import { distinctNames, ignoringCase } from '../model/names';
import { mustFind, namesOf, type Ontology } from '../model/ontology';
import type { GraphTable, Manifest } from '../model/version';
import type { Session } from '../run/session';
import { edgeColumns, type GraphColumn, type GraphColumns, nodeColumns } from '../sql/graph-tables';
import { join, literal, type Sql, sql, unionAll } from '../sql/sql';
import { given } from '../sql/step';
import { csvHeader, isoTime, jsonKey, jsonProperties, spreadsheetSafe, writtenValue } from '../sql/write-value';

export const EXPORT_FORMATS = ['parquet', 'csv', 'jsonl'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface VersionToExport {
  ontology: Ontology;
  manifest: Manifest;
}

const REJECT_COLUMNS = sql`mapping, file, "row", "column", value, code, message`;
const INTERVAL = sql`${isoTime(sql`_valid_from`)} AS "validFrom", ${isoTime(sql`_valid_to`)} AS "validTo"`;

/** A type's name as a file name on any system: characters that a path would misread are percent-encoded. */
const safeFileName = (name: string): string =>
  [...name]
    .slice(0, 60)
    .join('')
    .replace(/^\.|[\p{Cc}<>:"/\\|?*%]/gu, (unsafe) => `%${unsafe.charCodeAt(0).toString(16).padStart(2, '0')}`);

async function writeJsonLines(
  session: Session,
  { ontology, manifest }: VersionToExport,
  folder: string,
): Promise<void> {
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
  await write('events', []);
  await write('rejects', [sql`SELECT ${REJECT_COLUMNS} FROM ${given(manifest.rejectsTableId)}`]);
}

function csvColumn(column: GraphColumn): Sql {
  const { type } = column.property;
  const value = type === 'list' ? sql`to_json(${column.sql})` : writtenValue(column);
  return sql`${type === 'text' || type === 'enum' ? spreadsheetSafe(value) : value} AS ${csvHeader(column.name)}`;
}

function rejectsAsCsv(tableId: string): Sql {
  const text = [sql`mapping`, sql`file`, sql`"column"`, sql`value`, sql`message`];
  return sql`SELECT * REPLACE (${join(text.map((column) => sql`${spreadsheetSafe(column)} AS ${column}`))})
    FROM (SELECT ${REJECT_COLUMNS} FROM ${given(tableId)})`;
}

async function writeTables(
  session: Session,
  { ontology, manifest }: VersionToExport,
  folder: string,
  format: 'parquet' | 'csv',
): Promise<void> {
  const write = (tableId: string, path: string, asCsv: Sql): Promise<void> =>
    format === 'parquet'
      ? copyFile(session.store.tablePath(tableId), `${path}.parquet`)
      : session.run(sql`COPY (${asCsv}) TO ${literal(`${path}.csv`)} (FORMAT csv, HEADER)`);
  const writeAll = async (
    kind: string,
    tables: GraphTable[],
    columnsOf: (name: string) => GraphColumns,
  ): Promise<void> => {
    await mkdir(joinPath(folder, kind));
    const fileNames = distinctNames(namesOf(tables).map(safeFileName), ignoringCase);
    for (const [index, { name, tableId }] of tables.entries()) {
      const { identity, values } = columnsOf(name);
      const asCsv = sql`SELECT ${join([...identity, ...values].map(csvColumn))},
        ${isoTime(sql`_valid_from`)} AS _valid_from, ${isoTime(sql`_valid_to`)} AS _valid_to, _feed, _row FROM ${given(tableId)}`;
      await write(tableId, joinPath(folder, kind, `${fileNames[index]}`), asCsv);
    }
  };
  await writeAll('nodes', manifest.nodes, (name) => nodeColumns(mustFind(ontology.entities, name)));
  await writeAll('edges', manifest.edges, (name) => edgeColumns(mustFind(ontology.relationships, name), ontology));
  await mkdir(joinPath(folder, 'events'));
  await write(manifest.rejectsTableId, joinPath(folder, 'rejects'), rejectsAsCsv(manifest.rejectsTableId));
}

/** Writes a version, with its full history, into an empty folder. */
export async function exportVersion(
  session: Session,
  version: VersionToExport,
  folder: string,
  format: ExportFormat,
): Promise<void> {
  if (format === 'jsonl') await writeJsonLines(session, version, folder);
  else await writeTables(session, version, folder, format);
  const { report, nodes, edges } = version.manifest;
  const feedsOf = (tables: GraphTable[]): object => Object.fromEntries(tables.map(({ name, feeds }) => [name, feeds]));
  const feeds = { nodes: feedsOf(nodes), edges: feedsOf(edges) };
  await writeFile(joinPath(folder, 'report.json'), `${JSON.stringify({ ...report, feeds }, null, 2)}\n`);
}
