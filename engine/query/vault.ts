import type { Window } from '../model/paging';
import type { Manifest, VaultTable } from '../model/version';
import type { Session } from '../run/session';
import { vaultColumnsOf } from '../sql/graph-tables';
import { literal, sql } from '../sql/sql';
import { given } from '../sql/step';
import { type Cells, textList } from './version';

export async function readVaultRows(session: Session, table: VaultTable, { offset, limit }: Window): Promise<Cells[]> {
  const rows = await session.rows<{
    cells: Cells;
  }>(sql`SELECT ${textList(vaultColumnsOf(table))} AS cells FROM ${given(table.tableId)}
    WHERE file_row_number >= ${offset} AND file_row_number < ${offset + limit}`);
  return rows.map(({ cells }) => cells);
}

export const readVaultSql = (session: Session, { vaultSqlId = '' }: Manifest, name: string): Promise<string> =>
  session.value(sql`SELECT text FROM ${given(vaultSqlId)} WHERE name = ${literal(name)}`);
