import type { Window } from '../model/paging';
import type { Manifest, Reject, RejectCode } from '../model/version';
import type { Session } from '../run/session';
import { isOneOf } from '../sql/cell';
import { all, identifier, join, literal, type Sql, sql, TRUE } from '../sql/sql';
import { given } from '../sql/step';
import { spreadsheetSafe } from '../sql/write-value';

export interface RejectFilter {
  mappings: readonly string[];
  /** One cause, or all that have the given parts of one. */
  cause?: Partial<Record<'mapping' | 'code' | 'column', string>>;
}

export interface RejectCause {
  mapping: string;
  code: RejectCode;
  column: string | null;
  message: string;
  count: number;
}

const MOST_CAUSES = 50;

function rejectsOf({ rejectsTableId }: Manifest, { mappings, cause = {} }: RejectFilter): Sql {
  const parts = Object.entries(cause).map(([part, value]) =>
    value ? sql`${identifier(part)} = ${literal(value)}` : TRUE,
  );
  return sql`${given(rejectsTableId)} WHERE ${all([isOneOf(sql`mapping`, mappings), ...parts])}`;
}

export const rejectCauses = (session: Session, manifest: Manifest, filter: RejectFilter): Promise<RejectCause[]> =>
  session.rows<RejectCause>(sql`SELECT mapping, code, "column", message, count(*) AS count FROM ${rejectsOf(manifest, filter)}
    GROUP BY ALL ORDER BY count DESC, mapping, "column" LIMIT ${MOST_CAUSES}`);

export async function listRejects(
  session: Session,
  manifest: Manifest,
  filter: RejectFilter,
  { offset, limit }: Window,
): Promise<{ total: number; rows: Reject[] }> {
  const rejects = rejectsOf(manifest, filter);
  return {
    total: await session.value<number>(sql`SELECT count(*) FROM ${rejects}`),
    rows: await session.rows<Reject>(sql`SELECT mapping, file, "row", "column", left(value, 200) AS value, code, message
      FROM ${rejects} LIMIT ${limit} OFFSET ${offset}`),
  };
}

export const REJECT_COLUMNS = sql`mapping, file, "row", "column", value, code, message`;

export function rejectsAsCsv(rejects: Sql): Sql {
  const text = [sql`mapping`, sql`file`, sql`"column"`, sql`value`, sql`message`];
  return sql`SELECT * REPLACE (${join(text.map((column) => sql`${spreadsheetSafe(column)} AS ${column}`))})
    FROM (SELECT ${REJECT_COLUMNS} FROM ${rejects})`;
}

export const writeRejectsCsv = (
  session: Session,
  manifest: Manifest,
  filter: RejectFilter,
  path: string,
): Promise<void> =>
  session.run(sql`COPY (${rejectsAsCsv(rejectsOf(manifest, filter))}) TO ${literal(path)} (FORMAT csv, HEADER)`);
