// How a staged table is laid out: `c0`, `c1`, … hold the cells, and `overflow` the text of a malformed row.
import type { SourceSettings } from '../model/source';
import type { Locks, StagedColumn, StagedTable } from '../model/table';
import { isOneOf, trimmed } from './cell';
import { all, any, FALSE, identifier, join, literal, not, type Sql, sql, TRUE } from './sql';
import { given, type Table, view } from './step';

export const cellAt = (index: number): Sql => identifier(`c${index}`);

/** Every row under the header, with `row` as a spreadsheet numbers it. */
export const stagedRows = ({
  id,
  layout,
  columns,
}: Pick<StagedTable, 'id' | 'layout'> & { columns: readonly unknown[] }): Table =>
  view(
    sql`SELECT *, CAST(file_row_number + ${layout.headerRow + 1} AS INTEGER) AS "row" FROM ${given(id, columns.length)}`,
  );

export const isBlank = (cell: Sql, padded: boolean): Sql =>
  padded ? sql`(${cell} IS NULL OR ${trimmed(cell)} = '')` : sql`(${cell} IS NULL)`;

/** Neither empty nor the header again, as it is in files that were joined end to end. */
export function isRecord(columns: readonly StagedColumn[]): Sql {
  const isEmpty = all(columns.map(({ padded }, index) => isBlank(cellAt(index), padded)));
  const isHeader = all(
    columns.map(({ header, fullHeader = header }, index) =>
      header.trim() ? sql`${cellAt(index)} IS NOT DISTINCT FROM ${literal(fullHeader)}` : TRUE,
    ),
  );
  const named = columns.filter(({ header }) => header.trim());
  return all([not(isEmpty), not(named.length > 1 ? isHeader : FALSE)]);
}

/** Asked of the position in the file, so that DuckDB can skip what lies beyond. */
export const isInTable = ({ lastRow, layout }: StagedTable): Sql =>
  sql`file_row_number < ${lastRow - layout.headerRow}`;

export function stagedRecords(table: StagedTable): Table {
  const filter = all([
    isInTable(table),
    table.isPrepared ? sql`is_record` : table.hasGaps ? isRecord(table.columns) : TRUE,
  ]);
  return view(sql`SELECT * FROM ${stagedRows(table)} WHERE ${filter}`);
}

export const NULL_WORDS = ['NULL', '\\N'];

const knownText = (text: Sql, { nullValues = NULL_WORDS }: SourceSettings): Sql =>
  sql`CASE WHEN ${isOneOf(text, nullValues)} THEN NULL ELSE ${text} END`;

/** A column's trimmed text, NULL where it is blank or spelled as unknown. */
export function cellText(table: StagedTable, column: StagedColumn, settings: SourceSettings): Sql {
  const cell = cellAt(table.columns.indexOf(column));
  if (!column.padded && !column.hasNullWords && !settings.nullValues) return cell;
  return knownText(column.padded ? sql`nullif(${trimmed(cell)}, '')` : cell, settings);
}

/** DuckDB's time to plan a query grows with the square of its aggregates, so wide tables are studied in parts. */
export const COLUMNS_PER_QUERY = 64;

/** Every row, with `is_record` and `failure` whether or not the table is prepared. */
export function allRows(table: StagedTable): Table {
  if (table.isPrepared) return stagedRows(table);
  const isOne = all([isInTable(table), table.hasGaps ? isRecord(table.columns) : TRUE]);
  return view(sql`SELECT *, ${isOne} AS is_record, CAST(NULL AS VARCHAR) AS failure FROM ${stagedRows(table)}`);
}

export const isAmongRows = (rows: readonly number[]): Sql =>
  rows.length ? sql`"row" IN (SELECT unnest([${join(rows.map((row) => sql`${row}`))}]))` : FALSE;

export const isReceived = ({ received }: Locks): Sql =>
  received ? sql`"row" IN (SELECT "row" FROM ${given(received.tableId)})` : FALSE;

export const isLocked = (locks: Locks): Sql => any([isAmongRows(locks.lockedRows), isReceived(locks)]);
