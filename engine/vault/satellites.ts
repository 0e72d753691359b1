// Satellites: a row when what is said of a key changes from one batch to the next.
import { compareText } from '../model/collections';
import { columnNamesIn } from '../model/vault-tables';
import { castTo, isDecimal, joinedInOrder } from '../sql/dialect';
import { aliased, all, any, FALSE, join, not, numbered, type Sql, sql } from '../sql/sql';
import { rowByRow, stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { loadColumns, positionIn, type Share } from './first-seen';
import { DELIMITER, type Hashing, spelledOut } from './hashes';
import type { VaultRecords } from './records';

interface Batch {
  /** `key` as the text that is hashed, `position`, and `c0…`. */
  rows: Table;
  loaded: Sql[];
  /** Whether a key that it lacks is missing: it has records, and no row or key that could not be read. */
  isWhole: Sql;
}

function batchesOf(
  shares: readonly (Share<'satellite'> | Share<'effectivity'>)[],
  { keyText }: Hashing,
  columns: readonly string[],
): Batch[] {
  return [...Map.groupBy(shares, ({ records }) => records.feed.file.snapshotTime).values()].map((own) => ({
    loaded: loadColumns(own[0]?.records as VaultRecords),
    isWhole: all([
      any(own.map(({ records }) => sql`EXISTS (SELECT 1 FROM ${records.selected})`)),
      ...own.map(({ claim: { parent }, records }) =>
        records.feed.file.table.rejectedRows > 0 ? FALSE : not(records.losesKeyOf(parent)),
      ),
    ]),
    rows: rowByRow(
      unionAll(
        own.map(({ claim: { parent }, records }, feed) => {
          const selected = [
            sql`${keyText(records.keyOf(parent))} AS key`,
            sql`${positionIn(feed)} AS position`,
            ...aliased(columns.map(records.column), 'c'),
          ];
          return sql`SELECT ${join(selected)} FROM ${records.about(parent)}`;
        }),
      ),
    ),
  }));
}

const BY_BATCH = sql`(PARTITION BY key ORDER BY batch)`;

const numberedBatches = (tables: readonly Sql[]): Sql =>
  unionAll(tables.map((rows, batch) => sql`SELECT ${batch} AS batch, * FROM ${rows}`));

/** Of each batch's `key` and `hashdiff`, those that differ from the key's before. A batch's own are kept for later loads. */
function changesIn(states: readonly Sql[]): Sql[] {
  if (states.length === 1) return [view(states[0] as Sql)];
  const changed = table(sql`SELECT * FROM (
      SELECT *, lag(hashdiff) OVER ${BY_BATCH} AS earlier FROM (${numberedBatches(states.map((state) => stored(state)))}) states) compared
    WHERE hashdiff IS DISTINCT FROM earlier`);
  return states.map((_, batch) => sql`(SELECT * FROM ${changed} WHERE batch = ${batch})`);
}

/** By number where all of a key's are numbers. The rows' own text breaks ties, so that the file's order never counts. */
function inSequence(text: Sql, sequence: Sql): Sql {
  const isNumber = sql`coalesce(${isDecimal(sequence)}, TRUE)`;
  return sql`CASE WHEN bool_and(${isNumber}) THEN ${joinedInOrder(text, DELIMITER, [castTo(sequence, 'number'), sequence, text])}
    ELSE ${joinedInOrder(text, DELIMITER, [sequence, text])} END`;
}

export function satelliteRows(shares: readonly Share<'satellite'>[], hashing: Hashing): Sql {
  const { hash } = hashing;
  const { part, mapping } = (shares[0] as Share<'satellite'>).claim;
  const { type = 'descriptive', columns, sequence } = part;
  const cells = numbered('c', columns.length);
  const names = columnNamesIn(mapping, columns);
  const byName = [...names.keys()].sort((a, b) => compareText(names[a] as string, names[b] as string));
  const content = spelledOut(byName.map((index) => cells[index] as Sql));
  const batches = batchesOf(shares, hashing, sequence === undefined ? columns : [...columns, sequence]);
  const inserted = ({ loaded }: Batch, hashdiff: Sql, rows: Sql): Sql =>
    sql`SELECT ${join(aliased([hash(sql`records.key`), hashdiff, ...cells, ...loaded], 'cell'))} FROM ${rows}`;
  const lastOfEach = ({ rows }: Batch): Sql =>
    sql`${rows} records WHERE position IN (SELECT max(position) FROM ${rows} GROUP BY key)`;

  if (type === 'multi-active-standard')
    return unionAll(batches.map((batch) => inserted(batch, hash(content), sql`${batch.rows} records`)));
  const [only, another] = batches;
  if (type === 'descriptive' && only && !another) return inserted(only, hash(content), lastOfEach(only));
  const changes = changesIn(
    batches.map((batch) =>
      type === 'descriptive'
        ? sql`SELECT key, ${hash(content)} AS hashdiff, position FROM ${lastOfEach(batch)}`
        : sql`SELECT key, ${hash(inSequence(content, numbered('c', columns.length + 1).at(-1) as Sql))} AS hashdiff FROM ${batch.rows} GROUP BY key`,
    ),
  );
  const shared = type === 'descriptive' ? sql`position` : sql`key`;
  return unionAll(
    batches.map((batch, index) =>
      inserted(
        batch,
        sql`hashdiff`,
        sql`${batch.rows} records JOIN ${changes[index] as Sql} changes ON records.${shared} = changes.${shared}`,
      ),
    ),
  );
}

export function effectivityRows(shares: readonly Share<'effectivity'>[], hashing: Hashing): Sql {
  const batches = batchesOf(shares, hashing, []);
  const seen = numberedBatches(batches.map(({ rows }) => sql`(SELECT DISTINCT key FROM ${rows})`));
  const wholeness = batches.map(({ isWhole }, batch) => sql`SELECT ${batch} AS batch, ${isWhole} AS whole`);
  // `next` is the first later batch that can make a key go missing.
  const order = table(sql`SELECT batch,
      min(CASE WHEN whole THEN batch END) OVER (ORDER BY batch ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS next
    FROM (${unionAll(wholeness)}) wholeness`);
  const bounds = table(sql`SELECT * FROM (
      SELECT key, batch, next, lag(batch) OVER ${BY_BATCH} IS NULL OR coalesce(lag(next) OVER ${BY_BATCH} < batch, FALSE) AS appears,
        next IS NOT NULL AND coalesce(lead(batch) OVER ${BY_BATCH} > next, TRUE) AS goes
      FROM (${seen}) seen JOIN ${order} USING (batch)) bounds WHERE appears OR goes`);
  const changes =
    batches.length === 1
      ? sql`SELECT key, batch, TRUE AS present FROM (${seen}) seen`
      : sql`SELECT key, batch, TRUE AS present FROM ${bounds} WHERE appears UNION ALL SELECT key, next, FALSE FROM ${bounds} WHERE goes`;
  return sql`SELECT ${hashing.hash(sql`key`)}, present, load_dts, record_source FROM (${changes}) changes
    JOIN (VALUES ${join(batches.map(({ loaded }, batch) => sql`(${batch}, ${join(loaded)})`))}) batches(batch, load_dts, record_source) USING (batch)`;
}
