// Parquet and CSV: a file for each type, and for each table of the vault.

import { copyFile, mkdir } from 'node:fs/promises';
import { join as joinPath } from 'node:path';
import { namesOf } from '../model/ontology';
import { TABLE_KINDS } from '../model/version';
import { rejectsAsCsv } from '../query/rejects';
import { PARQUET, type Session } from '../run/session';
import { tableKey } from '../run/store';
import { matches } from '../sql/cell';
import type { GraphColumn } from '../sql/graph-tables';
import { plainColumn, timeColumns, vaultColumnsOf } from '../sql/graph-tables';
import { join, literal, type Sql, sql } from '../sql/sql';
import { given } from '../sql/step';
import { unionAll } from '../sql/union';
import { csvHeader, displayText, isoTime, jsonKey, spreadsheetSafe, writtenValue } from '../sql/write-value';
import { type Excerpt, tablesIn, vaultRowsIn } from './excerpt';
import { CSV, copyTo, safeFileNames } from './files';
import { systemEventsIn } from './system-events';

type Format = 'parquet' | 'csv';

interface Written {
  name: string;
  tableId: string;
  rows: Sql;
  /** Those that a CSV has. */
  columns: GraphColumn[];
}

const ORIGIN = ['_feed', '_row'].map((name) => plainColumn(name, 'number'));

/** The vault has its numbers as text, and a negative one is no formula. */
const safeInVault = (text: Sql): Sql =>
  sql`CASE WHEN ${matches(text, String.raw`-\d[\d.,]*`)} THEN ${text} ELSE ${spreadsheetSafe(text)} END`;

function csvColumn(column: GraphColumn, safe: typeof spreadsheetSafe): Sql {
  const { type } = column.property;
  const value = type === 'list' ? sql`to_json(${column.sql})` : writtenValue(column);
  return sql`${type === 'text' || type === 'enum' ? safe(value) : value} AS ${csvHeader(column.name)}`;
}

/** One table for all entities, so a key is text: its one part, or a JSON array of several. */
async function writeSystemEvents(session: Session, excerpt: Excerpt, folder: string, format: Format): Promise<void> {
  const safe = format === 'csv' ? spreadsheetSafe : (text: Sql): Sql => text;
  for (const [name, events] of Map.groupBy(systemEventsIn(excerpt), (event) => event.name)) {
    const query = unionAll(
      events.map(({ entity, identity, rows }) => {
        const key =
          identity.length === 1 ? displayText(identity[0] as GraphColumn) : sql`CAST(${jsonKey(identity)} AS VARCHAR)`;
        return sql`SELECT ${safe(literal(entity))} AS _entity, ${safe(key)} AS _subject, ${format === 'csv' ? isoTime(sql`_at`) : sql`_at`} AS _at FROM ${rows}`;
      }),
    );
    await copyTo(session, joinPath(folder, `${name}.${format}`), query, format === 'csv' ? CSV : PARQUET);
  }
}

export const writeRejectsFile = (session: Session, { manifest }: Excerpt, folder: string): Promise<void> =>
  copyTo(session, joinPath(folder, 'rejects.csv'), rejectsAsCsv(given(manifest.rejectsTableId)), CSV);

export async function writeTables(session: Session, excerpt: Excerpt, folder: string, format: Format): Promise<void> {
  const { vault, rejectsTableId } = excerpt.manifest;
  const folders: [string, Written[]][] = TABLE_KINDS.map((kind) => [
    kind,
    tablesIn(excerpt, kind).map((table) => ({
      ...table,
      columns: [...table.columns.identity, ...table.columns.values, ...timeColumns(kind), ...ORIGIN],
    })),
  ]);
  if (vault.length)
    folders.push([
      'vault',
      vault.map((table) => ({ ...table, columns: vaultColumnsOf(table), rows: vaultRowsIn(excerpt, table) })),
    ]);

  const copies: [tableId: string, path: string][] = [];
  for (const [kind, tables] of folders) {
    await mkdir(joinPath(folder, kind));
    const fileNames = safeFileNames(namesOf(tables));
    for (const [index, { tableId, rows, columns }] of tables.entries()) {
      const path = joinPath(folder, kind, `${fileNames[index]}.${format}`);
      if (format === 'csv')
        await copyTo(
          session,
          path,
          sql`SELECT ${join(columns.map((column) => csvColumn(column, kind === 'vault' ? safeInVault : spreadsheetSafe)))} FROM ${rows}`,
          CSV,
        );
      else if (excerpt.asOf) await copyTo(session, path, sql`SELECT * EXCLUDE (file_row_number) FROM ${rows}`, PARQUET);
      else copies.push([tableId, path]);
    }
  }
  if (format === 'csv') await writeRejectsFile(session, excerpt, folder);
  else copies.push([rejectsTableId, joinPath(folder, 'rejects.parquet')]);
  await Promise.all([
    writeSystemEvents(session, excerpt, joinPath(folder, 'events'), format),
    ...copies.map(async ([tableId, path]) => copyFile(await session.pathOf(tableKey(tableId)), path)),
  ]);
}
