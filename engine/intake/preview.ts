import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { join, NOTHING, sql } from '../sql/sql';
import { cellAt, stagedRecords } from '../sql/staged';

export interface TableRow {
  row: number;
  /** As written, untrimmed. */
  cells: string[];
}

export function readRows(
  session: Session,
  table: StagedTable,
  page?: { fromRow: number; limit: number },
): Promise<TableRow[]> {
  const cells = table.columns.map((_, index) => sql`coalesce(${cellAt(index)}, '')`);
  const range = page
    ? sql`WHERE file_row_number >= ${page.fromRow - table.layout.headerRow - 1} LIMIT ${page.limit}`
    : NOTHING;
  return session.rows<TableRow>(sql`SELECT "row", [${join(cells)}] AS cells FROM ${stagedRecords(table)} ${range}`);
}
