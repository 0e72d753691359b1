// Puts a newly prepared table in place of a batch's current one, except for the rows that must stay as they are.
import { findColumn } from '../model/names';
import { named } from '../model/ontology';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';
import { haveSameColumns, type StagedTable, type TableColumn } from '../model/table';
import { listed, quoted } from '../model/wording';
import type { Session } from '../run/session';
import { aliased, any, FALSE, identifier, join, known, not, type Sql, sql } from '../sql/sql';
import { allRows, cellText, isAmongRows } from '../sql/staged';
import { type Table, table, view } from '../sql/step';
import { writePrepared } from './prepared-table';

export interface Replacement {
  current: StagedTable;
  fresh: StagedTable;
  settings: SourceSettings;
  lockedRows: readonly number[];
  /** For each field that the source's mappings need, the names that it may have. */
  mappedFields: readonly string[][];
  /** Whether a record on which the transformer failed stays as it was. */
  keepsFailed: boolean;
}

export interface Replaced {
  table: StagedTable;
  /** Has `row`. */
  changedRows: Table;
  changed: number;
  failed: number;
}

function refuseLostFields({ current, fresh, mappedFields }: Replacement): void {
  const has = ({ columns }: StagedTable, names: readonly string[]): boolean =>
    names.some((name) => findColumn(columns, name));
  const lost = mappedFields
    .filter((names) => has(current, names) !== has(fresh, names))
    .map(([name]) => quoted(name ?? ''));
  if (lost.length)
    throw new Refusal(
      `The locked records and the others would not both have the mapped ${listed(lost)}. Unlock them, or keep that field as it is.`,
    );
}

export async function replaceRecords(session: Session, replacement: Replacement): Promise<Replaced> {
  const { current, fresh, settings, lockedRows, keepsFailed } = replacement;
  if (lockedRows.length) refuseLostFields(replacement);
  const columns: TableColumn[] = [
    ...fresh.columns,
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
  const isLocked = isAmongRows(lockedRows);
  const hasFailed = sql`(${known(now(failure))} AND ${not(isLocked)} AND (${old(isRecord)} OR ${keepsFailed ? FALSE : known(old(failure))}))`;
  const stays = any([isLocked, keepsFailed ? known(now(failure)) : FALSE]);
  const both = view(sql`SELECT * FROM ${side(current, 'old')} JOIN ${side(fresh, 'new')} USING ("row")`);

  const differs = any(columns.map((_, index) => sql`${old(index)} IS DISTINCT FROM ${now(index)}`));
  const changedRows = table(
    sql`SELECT "row" FROM ${both} WHERE NOT ${stays} AND (${old(isRecord)} <> ${now(isRecord)} OR (${now(isRecord)} AND ${differs}))`,
  );
  const { staying, failed } = await session.row<{ staying: number; failed: number }>(
    sql`SELECT count(*) FILTER (${stays} AND ${old(isRecord)}) AS staying, count(*) FILTER (${hasFailed}) AS failed FROM ${both}`,
  );
  const changed = await session.value<number>(sql`SELECT count(*) FROM ${changedRows}`);
  const outcome = { changedRows, changed, failed };
  if (changed === 0 && (keepsFailed || haveSameColumns(current.columns, fresh.columns)))
    return { ...outcome, table: current };
  if (staying === 0 && lockedRows.length === 0) return { ...outcome, table: fresh };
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
