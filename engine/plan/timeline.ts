// Statements → versions with validity intervals. Nodes and both kinds of edge go through this.
import {
  carriedForward,
  firstOf,
  hashOf,
  lastKnownBy,
  NO_ORIGINS,
  nullOf,
  originList,
  pair,
  secondOf,
} from '../sql/dialect';
import {
  aliased,
  all,
  any,
  FALSE,
  identifier,
  join,
  known,
  not,
  numbered,
  onlyIf,
  type Sql,
  sql,
  TRUE,
  unionAll,
} from '../sql/sql';
import { stored, type Table, table, view } from '../sql/step';
import type { Statements } from './statements';

export interface Timeline {
  /**
   * Has `k0…`, `v0…`, `valid_from`, `valid_to`, `origin` (the record that began the version) and `origins`
   * (the record behind each value; NULL when that is `origin` for all).
   */
  versions: Table;
  /** One row with `count`: how often rows of one delivery gave one thing different values. */
  disagreements: Table;
}

/** The columns that the steps pass along. `o0…` is each value's origin, NULL while nothing is said about it. */
interface Shape {
  statements: Statements;
  identity: Sql[];
  /** The part of the identity that has one version at a time. For a `one` edge that is its start. */
  slot: Sql[];
  rest: Sql[];
  values: { value: Sql; origin: Sql; said: Sql; isAlwaysSaid: boolean; name: number }[];
}

function shapeOf(statements: Statements, slotCount: number): Shape {
  const identity = numbered('k', statements.identityCount);
  const values = statements.values.flatMap(({ isAlwaysSaid, isNeverSaid }, name) =>
    isNeverSaid
      ? []
      : [
          {
            value: identifier(`v${name}`),
            origin: identifier(`o${name}`),
            said: identifier(`s${name}`),
            isAlwaysSaid,
            name,
          },
        ],
  );
  return { statements, identity, slot: identity.slice(0, slotCount), rest: identity.slice(slotCount), values };
}

const passedOn = ({ identity }: Shape): Sql[] => [...identity, sql`"at"`, sql`delivery`];

const deliveryColumns = (shape: Shape): Sql =>
  join([...passedOn(shape), sql`origin, life`, ...shape.values.flatMap(({ value, origin }) => [value, origin])]);

function asDelivered(shape: Shape, where = TRUE): Sql {
  const values = shape.values.flatMap(({ value, origin, said }) => [
    value,
    sql`${onlyIf(said, sql`origin`)} AS ${origin}`,
  ]);
  return sql`SELECT ${join([...passedOn(shape), sql`origin, life`, ...values])} FROM ${shape.statements.table} WHERE ${where}`;
}

/** One row for each slot and delivery, in which the last filled cell wins. */
function mergeDeliveries(shape: Shape, where: Sql): Sql {
  const { slot, rest } = shape;
  const values = shape.values.flatMap(({ value, origin, said }) => [
    sql`${lastKnownBy(value, sql`origin`)} AS ${value}`,
    sql`coalesce(max(${onlyIf(known(value), sql`origin`)}), max(${onlyIf(said, sql`origin`)})) AS ${origin}`,
  ]);
  const disagrees = any(shape.values.map(({ value }) => sql`coalesce(min(${value}) <> max(${value}), FALSE)`));
  const merged = sql`SELECT ${join([...passedOn(shape), sql`max(origin) AS origin, bool_or(life) AS life`, ...values])},
      ${disagrees} AS disagrees
    FROM ${shape.statements.table} WHERE ${where} GROUP BY ${join(passedOn(shape))}`;
  if (rest.length === 0) return merged;

  const isFilled = all(rest.map(known));
  return sql`SELECT ${deliveryColumns(shape)}, disagrees OR rivals > 1 AS disagrees FROM (
      SELECT *, row_number() OVER (PARTITION BY ${join(slot)}, delivery ORDER BY ${isFilled} DESC, origin DESC) AS place,
        count(${onlyIf(isFilled, TRUE)}) OVER (PARTITION BY ${join(slot)}, delivery) AS rivals
      FROM (${merged})) WHERE place = 1`;
}

/** Each value stands until a later delivery says something about it. Rows before a thing's life starts are dropped. */
function carryForward(shape: Shape, deliveries: Sql): Sql {
  const { identity, slot, values, statements } = shape;
  const window = sql`(PARTITION BY ${join(identity)} ORDER BY "at", delivery ROWS UNBOUNDED PRECEDING)`;
  const latest = (name: number): Sql => identifier(`latest${name}`);
  const carried = values
    .filter(({ isAlwaysSaid }) => !isAlwaysSaid)
    .map(
      ({ value, origin, name }) =>
        sql`${carriedForward(onlyIf(known(origin), pair(value, origin)), window)} AS ${latest(name)}`,
    );
  const isAlive = statements.allGiveLife ? TRUE : sql`bool_or(life) OVER ${window}`;
  const isLastOfDate = statements.sharesDates
    ? sql`delivery = max(delivery) OVER (PARTITION BY ${join(slot)}, "at")`
    : TRUE;
  const unpacked = values.flatMap(({ value, origin, name, isAlwaysSaid }) =>
    isAlwaysSaid
      ? [value, origin]
      : [sql`${firstOf(latest(name))} AS ${value}`, sql`${secondOf(latest(name))} AS ${origin}`],
  );
  return sql`SELECT ${join([...identity, sql`"at", origin`, ...unpacked])}
    FROM (SELECT ${join([sql`*`, ...carried, sql`${all([isAlive, isLastOfDate])} AS counts`])} FROM ${deliveries}) WHERE counts`;
}

/** Consecutive equal states are one version. */
function intervals({ slot, rest, values }: Shape, states: Sql): Sql {
  const window = sql`(PARTITION BY ${join(slot)} ORDER BY "at")`;
  const changes = [...rest, ...values.map(({ value }) => value)].map(
    (column) => sql`${column} IS DISTINCT FROM lag(${column}) OVER ${window}`,
  );
  return sql`SELECT *, lead("at") OVER ${window} AS valid_to
    FROM (SELECT *, ${any([sql`lag("at") OVER ${window} IS NULL`, ...changes])} AS changes FROM (${states})) WHERE changes`;
}

function asVersions(shape: Shape, rows: Sql, tracesValues: boolean): Sql {
  const { identity, rest, statements } = shape;
  const said = new Map(shape.values.map((value) => [value.name, value]));
  const values = statements.values.map(({ property }, name) => said.get(name)?.value ?? nullOf(property.type));
  const origins = statements.values.map((_, name) => said.get(name)?.origin ?? sql`NULL`);
  const differ = tracesValues ? any(shape.values.map(({ origin }) => sql`${origin} <> origin`)) : FALSE;
  return sql`SELECT ${join([...identity, ...aliased(values, 'v')])}, "at" AS valid_from, valid_to, origin,
      ${differ === FALSE ? NO_ORIGINS : onlyIf(differ, originList(origins))} AS origins
    FROM (${rows}) WHERE ${all(rest.map(known))}`;
}

/** One row with `statements` and `slots`, which are equal when no delivery speaks twice about one slot. */
function census({ slot, statements }: Shape): Table {
  const { ownKey } = statements;
  // Asked of the records, this is one question for a node and all its `one` edges, and is answered once.
  const [columns, rows] = ownKey
    ? [ownKey.key, sql`${ownKey.table} WHERE ${all(ownKey.key.map(known))}`]
    : [[...slot, sql`delivery`], statements.table];
  return table(sql`SELECT count(*) AS statements, count(DISTINCT ${hashOf(columns)}) AS slots FROM ${rows}`);
}

/** Merging is dear, so it is done to nothing, to the few slots that repeat, or to all. A hash collision only merges more. */
function oneRowEach(shape: Shape): { isUnique: Sql; rows: Table; merged: Table } {
  const counts = census(shape);
  const isUnique = sql`SELECT statements = slots FROM ${counts}`;
  const test = sql`SELECT slots * 2 < statements FROM ${counts}`;
  const hash = hashOf([...shape.slot, sql`delivery`]);
  const repeated = table(sql`SELECT ${hash} AS slot FROM ${shape.statements.table} GROUP BY 1 HAVING count(*) > 1`);
  const isRepeated = sql`${hash} IN (SELECT slot FROM ${repeated})`;
  const merged = table({ test, shortcut: mergeDeliveries(shape, TRUE), otherwise: mergeDeliveries(shape, isRepeated) });
  const mergedRows = sql`SELECT ${deliveryColumns(shape)} FROM ${merged}`;
  const rows = view({
    test,
    shortcut: mergedRows,
    otherwise: unionAll([asDelivered(shape, not(isRepeated)), mergedRows]),
  });
  return { isUnique, rows, merged };
}

/** `slotCount` is how many leading identity columns have one version at a time; where the rest is NULL, none is. */
export function buildTimeline(statements: Statements, slotCount = statements.identityCount): Timeline {
  const shape = shapeOf(statements, slotCount);
  const { isUnique: test, rows: mergedRows, merged } = oneRowEach(shape);
  const disagreements = stored({
    test,
    shortcut: sql`SELECT CAST(0 AS BIGINT) AS count`,
    otherwise: sql`SELECT count(*) AS count FROM ${merged} WHERE disagrees`,
  });

  if (statements.deliveryCount > 1) {
    const deliveries = view({ test, shortcut: asDelivered(shape), otherwise: sql`SELECT * FROM ${mergedRows}` });
    return {
      versions: view(asVersions(shape, intervals(shape, carryForward(shape, deliveries)), true)),
      disagreements,
    };
  }
  const open = (rows: Sql): Sql => sql`SELECT *, CAST(NULL AS TIMESTAMP) AS valid_to FROM ${rows} WHERE life`;
  const versions = view({
    test,
    shortcut: asVersions(shape, open(sql`(${asDelivered(shape)})`), false),
    otherwise: asVersions(shape, open(mergedRows), true),
  });
  return { versions, disagreements };
}
