import { randomUUID } from 'node:crypto';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { StagedColumn, StagedTable } from '../model/table';
import { formatCount } from '../model/wording';
import type { Session } from '../run/session';
import type { Sql } from '../sql/sql';
import { contentId } from '../sql/step';
import { recount } from './recount';

export type PreparedColumn = Omit<StagedColumn, 'padded' | 'hasNullWords'>;

export function refuseFields(count: number): void {
  if (count > LIMITS.columns)
    throw new Refusal(`The records would have more than ${formatCount(LIMITS.columns)} fields.`);
}

/** `rows` has `c0…`, `overflow`, `failure` and `is_record` for every row of `like`, in order. Its cells are trimmed. */
export async function writePrepared(
  session: Session,
  like: StagedTable,
  columns: readonly PreparedColumn[],
  rows: Sql,
): Promise<StagedTable> {
  refuseFields(columns.length);
  // A transformer may read the clock, so its table is never taken for another's.
  const id = contentId('prepared', randomUUID());
  await session.writeTable(id, rows, { width: columns.length, compresses: session.store.options.durable });
  // A transformer may move an error to any field.
  const hasErrors = [...like.columns, ...columns].some((column) => column.hasErrors) || undefined;
  const table = {
    ...like,
    id,
    isPrepared: true,
    columns: columns.map(({ name, header, hasTypedFractions }) => ({
      name,
      header,
      hasTypedFractions,
      padded: false,
      hasNullWords: true,
      hasErrors,
    })),
  };
  return recount(session, table);
}
