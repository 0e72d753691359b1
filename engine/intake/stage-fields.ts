// Stages a format that names its own fields, and so has no layout to work out.

import type { Layout } from '../model/layout';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import { formatCount } from '../model/wording';
import type { Session } from '../run/session';
import { nullOf } from '../sql/dialect';
import { aliased, join, numbered, type Sql, sql } from '../sql/sql';
import { stagedRows } from '../sql/staged';
import { contentId } from '../sql/step';
import type { FileToStage } from './file-kind';
import { measure } from './measure';

export interface Fields {
  fields: { header: string; cell: Sql; hasTypedFractions: boolean }[];
  rows: Sql;
  /** The text of a row that is no record. */
  overflow?: Sql;
}

export async function stageFields(
  session: Session,
  { identity, settings, earlierHeaders }: FileToStage,
  layout: Layout,
  { fields, rows, overflow = nullOf('text') }: Fields,
): Promise<StagedTable> {
  const id = contentId('staged', identity, layout);
  const cells = numbered('c', fields.length);
  const raw = sql`SELECT ${join(
    aliased(
      fields.map(({ cell }) => cell),
      'c',
    ),
  )}, ${overflow} AS overflow FROM ${rows}`;
  await session.writeTable(
    id,
    sql`SELECT ${join(cells.map((cell) => sql`nullif(${cell}, '') AS ${cell}`))}, overflow FROM (${raw})`,
    {
      width: fields.length,
      compresses: session.store.options.durable,
    },
  );
  const long = await session.value<number | null>(
    sql`SELECT min("row") FROM ${stagedRows({ id, layout, columns: fields })} WHERE list_sum([${join(cells.map((cell) => sql`strlen(${cell})`))}]) > ${LIMITS.rowBytes}`,
  );
  if (long !== null)
    throw new Refusal(
      `Record ${formatCount(long)} is longer than the limit of ${LIMITS.rowBytes / 1e6} MB.`,
      'too_large',
    );
  return measure(session, {
    id,
    layout,
    headers: fields.map(({ header }) => header),
    settings,
    earlierHeaders,
    typedFractions: new Set(fields.flatMap(({ hasTypedFractions }, index) => (hasTypedFractions ? [index] : []))),
  });
}
