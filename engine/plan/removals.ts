// Deletes and restatements. Both compare with statements as they were delivered.
import { quotient } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import {
  all,
  any,
  equalPairs,
  FALSE,
  identifier,
  join,
  known,
  not,
  onlyIf,
  qualified,
  type Sql,
  sql,
  TRUE,
} from '../sql/sql';
import { type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { HOLDS, NO_TIME, type Shape, statementColumns, unsaid } from './statements';
import { allSpoken, batchOfOrigin, type Forum } from './streams';
import type { Remover } from './topic';

export interface Removed {
  /** The statements that are left, with those that undated deletes add. */
  rows: Table;
  /** `k0…`, `at` and `delivery` of the undated deletes that end a life. */
  ends?: Table;
  /** Queries for the `origin` of each delete that found something. */
  hits: Sql[];
}

/** The removers of one part that act alike, with all their rows. */
interface Removal extends Remover {
  rows: Table;
  key: Sql[];
  isDated: boolean;
}

const [MINE, THEIRS] = [sql`r`, sql`s`];

const sameKey = ({ key }: Removal): Sql => equalPairs(qualified(MINE, key), qualified(THEIRS, key));

const sameValues = ({ values }: Shape): Sql =>
  all(values.map(({ value }) => sql`r.${value} IS NOT DISTINCT FROM s.${value}`));

function isAimedAt(shape: Shape, { removes }: Removal): Sql {
  if (removes === 'all') return TRUE;
  if (removes === 'equal') return sameValues(shape);
  return any(
    shape.values.map(({ origin }) =>
      all(
        qualified(MINE, [origin])
          .concat(qualified(THEIRS, [origin]))
          .map(known),
      ),
    ),
  );
}

/** The deletes that find something. */
function hitting(shape: Shape, removal: Removal, delivered: Table): Table {
  const isEarlier = all([
    sameKey(removal),
    sql`s.delivery < r.delivery`,
    removal.isDated ? sql`s."at" = r."at"` : sql`s."at" <= r."at"`,
  ]);
  // An undated delete of a `one` edge must name the end that it has by then.
  const needsLatest = !removal.isDated && removal.removes === 'equal';
  const isFilled = any(shape.values.map(({ value }) => known(sql`s.${value}`)));
  const place = needsLatest
    ? sql`row_number() OVER (PARTITION BY r.origin ORDER BY s."at" DESC, s.delivery DESC, ${isFilled} DESC, s.origin DESC)`
    : sql`1`;
  return table(sql`SELECT * FROM ${removal.rows} WHERE origin IN (SELECT origin FROM (
    SELECT r.origin, ${isAimedAt(shape, removal)} AS is_aimed, ${place} AS place FROM ${removal.rows} r JOIN ${delivered} s ON ${isEarlier})
    WHERE is_aimed AND place = 1)`);
}

/** A restatement's rows in one batch act as one, whatever their timestamps. */
function actingRows({ shape }: Forum, { rows, key, records }: Removal, batchOfRow: Sql): Sql {
  if (records.effect !== 'restate' || !records.stamp) return rows;
  const delivery = sql`min(delivery) OVER (PARTITION BY ${join(key)}, ${batchOfRow})`;
  return view(sql`SELECT ${statementColumns(shape, { identity: key, delivery })} FROM ${rows}`);
}

function strike(forum: Forum, removal: Removal, rows: Table, batchOfRow: Sql): Table {
  const { shape, adders, numberOf } = forum;
  const { removes, key, isDated, empties } = removal;
  const by = (origin: Sql): Sql => identifier(`by ${origin.text}`);
  const alwaysKnown = [...key, ...(isDated ? [sql`"at"`] : [])];
  const aim = [...alwaysKnown, ...(removes === 'equal' ? shape.values.map(({ value }) => value) : [])];
  const newest = [
    sql`max(delivery) AS by_any`,
    ...(removes === 'said'
      ? shape.values.map(({ origin }) => sql`max(${onlyIf(known(origin), sql`delivery`)}) AS ${by(origin)}`)
      : []),
  ];
  const renamed = aim.map((_, index) => identifier(`aim${index}`));
  // Trino hashes a join only by `=`.
  const isAimed = aim.map(
    (column, index) =>
      sql`${column} ${index < alwaysKnown.length ? sql`=` : sql`IS NOT DISTINCT FROM`} ${renamed[index] as Sql}`,
  );
  const joined = sql`${rows} LEFT JOIN (
      SELECT ${join([...aim.map((column, index) => sql`${column} AS ${renamed[index] as Sql}`), ...newest])}
      FROM ${actingRows(forum, removal, batchOfRow)} GROUP BY ${join(aim)})
    ON ${all([known(sql`by_any`), ...isAimed])}`;
  const isStruck = (delivery: Sql): Sql => sql`coalesce(delivery < ${delivery}, FALSE)`;
  if (removes !== 'said')
    return view(sql`SELECT ${statementColumns(shape)} FROM ${joined} WHERE ${not(isStruck(sql`by_any`))}`);

  const left = (column: Sql, origin: Sql): Sql => onlyIf(not(isStruck(by(origin))), column);
  const emptiable = adders.filter((speaker) => empties?.(speaker)).map((speaker) => sql`${numberOf(speaker)}`);
  const isGone = all([
    emptiable.length ? sql`${quotient(sql`s.origin`, ROWS_PER_FEED)} IN (${join(emptiable)})` : FALSE,
    isStruck(sql`by_any`),
    not(any(shape.values.map(({ origin }) => known(left(sql`s.${origin}`, origin))))),
  ]);
  const columns = statementColumns(shape, {
    cellsOf: ({ value, origin }) => [left(value, origin), left(origin, origin)],
  });
  return view(sql`SELECT ${columns} FROM (SELECT * FROM ${joined}) s WHERE ${not(isGone)}`);
}

export function applyRemovals(forum: Forum, delivered: Table): Removed {
  const { shape, removers } = forum;
  const alike = [...Map.groupBy(removers, ({ part }) => part).values()].flatMap((stream) => [
    ...Map.groupBy(stream, ({ records, removes, identity }) =>
      [records.effect, records.isDated, removes, identity.length].join(),
    ).values(),
  ]);
  const [hits, ends, blanks]: [Sql[], Sql[], Sql[]] = [[], [], []];
  let rows = delivered;
  for (const speakers of alike) {
    const first = speakers[0] as Remover;
    const isDelete = first.records.effect === 'delete';
    const removal: Removal = {
      ...first,
      rows: allSpoken(forum, speakers),
      key: shape.identity.slice(0, first.identity.length),
      isDated: isDelete && first.records.isDated,
    };
    const found = hitting(shape, removal, delivered);
    if (isDelete) hits.push(sql`SELECT origin FROM ${found}`);
    if (!isDelete || removal.isDated) rows = strike(forum, removal, rows, batchOfOrigin(forum, speakers));
    else if (removal.removes === 'all') ends.push(sql`SELECT ${join(shape.identity)}, "at", delivery FROM ${found}`);
    else {
      const columns = statementColumns(shape, {
        cellsOf: (column) => [unsaid(column)[0], column.origin],
        hold: sql`${HOLDS.NONE}`,
        said_until: NO_TIME,
      });
      blanks.push(sql`SELECT ${columns} FROM ${found}`);
    }
  }
  return {
    rows: table(unionAll([sql`SELECT * FROM ${rows}`, ...blanks])),
    ends: ends.length ? table(unionAll(ends)) : undefined,
    hits,
  };
}
