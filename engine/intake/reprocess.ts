// Puts a newly prepared table in place of a batch's current one, except for the rows that must stay as they are.
import { distinct } from '../model/collections';
import { usedColumns } from '../model/column-uses';
import type { Column, Mapping } from '../model/mapping';
import { findColumn } from '../model/names';
import { named, namesOf } from '../model/ontology';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';
import { fileColumnFor, haveSameColumns, type Locks, type StagedTable } from '../model/table';
import { listed, quoted } from '../model/wording';
import type { Session } from '../run/session';
import { aliased, any, FALSE, identifier, join, known, not, type Sql, sql } from '../sql/sql';
import { allRows, cellText, isLocked } from '../sql/staged';
import { type Table, table, view } from '../sql/step';
import { writePrepared } from './prepared-table';

export interface Replacement extends Locks {
  current: StagedTable;
  fresh: StagedTable;
  settings: SourceSettings;
  /** Those that read the source. */
  mappings: readonly Mapping[];
  /** Whether a record on which the transformer failed stays as it was. */
  keepsFailed: boolean;
}

export interface Replaced {
  table: StagedTable;
  /** Has `row`. */
  changedRows: Table;
  changed: number;
  failed: number;
  locked: number;
}

/** A field that only some of the records have would read as blank in the others, and erase what it feeds. */
function refuseLostFields({ current, fresh, mappings }: Replacement): void {
  const all = [...current.columns, ...fresh.columns].map(({ name }): Column => ({ name }));
  const mapped = mappings.flatMap((mapping) => [
    ...usedColumns(mapping).flatMap((name) => findColumn(mapping.columns, name) ?? []),
    ...(mapping.melt?.mode === 'exclude'
      ? all.filter((column) => !findColumn(mapping.melt?.columns.map((name) => ({ name })) ?? [], column.name))
      : []),
  ]);
  const lost = mapped.filter(
    (column) => fileColumnFor(current.columns, column)?.name !== fileColumnFor(fresh.columns, column)?.name,
  );
  if (lost.length)
    throw new Refusal(
      `The records that stay as they are, being locked or failing, and the others would not both have the mapped ${listed(distinct(namesOf(lost)).map(quoted))}. Change those too, or keep that field.`,
    );
}

export async function replaceRecords(session: Session, replacement: Replacement): Promise<Replaced> {
  const { current, fresh, settings, keepsFailed } = replacement;
  const columns = [
    ...fresh.columns.map((column) => ({
      ...column,
      hasTypedFractions: column.hasTypedFractions ?? named(current.columns, column.name)?.hasTypedFractions,
    })),
    ...current.columns.filter(({ name }) => !named(fresh.columns, name)),
  ];
  const side = (own: StagedTable, prefix: string): Table => {
    const cells = columns.map(({ name }) => {
      const column = named(own.columns, name);
      return column ? cellText(own, column, settings) : sql`CAST(NULL AS VARCHAR)`;
    });
    return view(
      sql`SELECT "row", ${join(aliased([...cells, sql`overflow`, sql`failure`, sql`is_record`], prefix))} FROM ${allRows(own)}`,
    );
  };
  const [old, now] = [
    (index: number): Sql => identifier(`old${index}`),
    (index: number): Sql => identifier(`new${index}`),
  ];
  const [failure, isRecord] = [columns.length + 1, columns.length + 2];
  const hasLock = isLocked(replacement);
  const hasFailed = sql`(${known(now(failure))} AND ${not(hasLock)} AND (${old(isRecord)} OR ${keepsFailed ? FALSE : known(old(failure))}))`;
  const stays = any([hasLock, keepsFailed ? known(now(failure)) : FALSE]);
  const both = view(sql`SELECT * FROM ${side(current, 'old')} JOIN ${side(fresh, 'new')} USING ("row")`);

  const differs = any(columns.map((_, index) => sql`${old(index)} IS DISTINCT FROM ${now(index)}`));
  const changedRows = table(
    sql`SELECT "row" FROM ${both} WHERE NOT ${stays} AND (${old(isRecord)} <> ${now(isRecord)} OR (${now(isRecord)} AND ${differs}))`,
  );
  const { staying, ...counts } = await session.row<{ staying: number; failed: number; locked: number }>(
    sql`SELECT count(*) FILTER (${stays} AND ${old(isRecord)}) AS staying, count(*) FILTER (${hasFailed}) AS failed,
      count(*) FILTER (${hasLock}) AS locked FROM ${both}`,
  );
  if (staying > 0) refuseLostFields(replacement);
  const changed = await session.value<number>(sql`SELECT count(*) FROM ${changedRows}`);
  const outcome = { changedRows, changed, ...counts };
  if (changed === 0 && (keepsFailed || haveSameColumns(current.columns, fresh.columns)))
    return { ...outcome, table: current };
  if (staying === 0 && hasLock === FALSE) return { ...outcome, table: fresh };
  const chosen = (index: number): Sql => sql`CASE WHEN ${stays} THEN ${old(index)} ELSE ${now(index)} END`;
  const rows = sql`SELECT ${join(
    aliased(
      columns.map((_, index) => chosen(index)),
      'c',
    ),
  )}, ${chosen(columns.length)} AS overflow,
    ${chosen(failure)} AS failure, ${chosen(isRecord)} AS is_record FROM ${both} ORDER BY "row"`;
  return { ...outcome, table: await writePrepared(session, fresh, columns, rows) };
}
