// Statements → versions of their values, whether or not the thing is alive. Nodes and edges both go through this.
import { carriedForward, firstOf, NO_ORIGINS, nullOf, originList, pair, secondOf } from '../sql/dialect';
import { aliased, any, FALSE, identifier, join, known, onlyIf, type Sql, sql } from '../sql/sql';
import { stored, type Table, view } from '../sql/step';
import { statesInForce } from './expiry';
import type { Gathered } from './gather';
import { momentsOf } from './moments';
import { repeatsIn } from './repeats';
import { NO_TIME, type Shape } from './statements';

export interface Timeline {
  /**
   * Has `k0…`, `v0…`, `valid_from`, `valid_to`, `origin` (the record that began the version) and `origins`
   * (the record behind each value; NULL when that is `origin` for all).
   */
  versions: Table;
  /** One row with `count`: how often rows of one delivery gave one thing different values. */
  disagreements: Table;
  /** A query that gives true when no delivery speaks twice about one thing on one date. */
  isUnique: Sql;
}

/** The state on each date: each value stands until a later statement says something about it. */
function carryForward({ shape: { identity, values }, repeated }: Gathered, moments: Sql): Sql {
  if (repeated && values.every(({ isAlwaysSaid }) => isAlwaysSaid)) return sql`SELECT * FROM ${moments}`;
  const order = sql`PARTITION BY ${join(identity)} ORDER BY "at", delivery`;
  const latest = (index: number): Sql => identifier(`latest${index}`);
  const carried = values.flatMap(({ value, origin, isAlwaysSaid }, index) =>
    isAlwaysSaid
      ? []
      : [
          sql`${carriedForward(onlyIf(known(origin), pair(value, origin)), sql`(${order} ROWS UNBOUNDED PRECEDING)`)} AS ${latest(index)}`,
        ],
  );
  const unpacked = values.flatMap(({ value, origin, isAlwaysSaid }, index) =>
    isAlwaysSaid
      ? [value, origin]
      : [sql`${firstOf(latest(index))} AS ${value}`, sql`${secondOf(latest(index))} AS ${origin}`],
  );
  return sql`SELECT ${join([...identity, sql`"at", origin`, ...unpacked])}
    FROM (SELECT ${join([sql`*`, ...carried])}, lead("at") OVER (${order}) AS next_at FROM ${moments})
    WHERE next_at IS DISTINCT FROM "at"`;
}

/** Consecutive equal states are one version. */
function intervals({ identity, values }: Shape, states: Sql): Sql {
  const window = sql`(PARTITION BY ${join(identity)} ORDER BY "at")`;
  const changes = values.map(({ value }) => sql`${value} IS DISTINCT FROM lag(${value}) OVER ${window}`);
  return sql`(SELECT *, lead("at") OVER ${window} AS valid_to
    FROM (SELECT *, ${any([sql`lag("at") OVER ${window} IS NULL`, ...changes])} AS changes FROM (${states})) WHERE changes)`;
}

export function asVersions({ identity, properties, values }: Shape, rows: Sql, validTo = sql`valid_to`): Sql {
  const said = new Map(values.map((value) => [value.property, value]));
  const differ = any(values.map(({ origin }) => sql`${origin} <> origin`));
  const origins = originList(properties.map((property) => said.get(property)?.origin ?? sql`NULL`));
  const cells = properties.map((property) => said.get(property)?.value ?? nullOf(property.type));
  return sql`SELECT ${join([...identity, ...aliased(cells, 'v')])}, "at" AS valid_from, ${validTo} AS valid_to, origin,
      ${differ === FALSE ? NO_ORIGINS : onlyIf(differ, origins)} AS origins
    FROM ${rows}`;
}

export interface TimelineOptions {
  /** For a topic with one moment: leaves out what nothing holds, so that no lives are needed. */
  keepsHeldOnly?: boolean;
  ignoresExpiry?: boolean;
}

export function buildTimeline(gathered: Gathered, { keepsHeldOnly, ignoresExpiry }: TimelineOptions = {}): Timeline {
  const { shape, sole, repeated, adders } = gathered;
  const { rows: moments, isUnique } = repeated
    ? { rows: gathered.rows, isUnique: sql`SELECT TRUE` }
    : momentsOf(shape, gathered.rows, sole);
  const counted = sql`SELECT count(*) AS count FROM ${moments} WHERE disagrees`;
  const disagreements = stored(
    gathered.isOneMoment
      ? { test: isUnique, shortcut: sql`SELECT CAST(0 AS BIGINT) AS count`, otherwise: counted }
      : counted,
  );
  const timeline = (versions: Table): Timeline => ({ versions, disagreements, isUnique });

  const asTheyAre = (rows: Sql): Sql => asVersions(shape, rows, NO_TIME);
  if (gathered.isOneMoment) return timeline(view(asTheyAre(keepsHeldOnly ? sql`${moments} WHERE hold > 0` : moments)));
  if (!ignoresExpiry && adders.some(({ expires, says }) => expires && says.length > 0))
    return timeline(view(asVersions(shape, intervals(shape, statesInForce(shape, moments)))));
  return timeline(
    repeatsIn(moments, shape.identity, gathered).treat(asTheyAre, (rows) =>
      asVersions(shape, intervals(shape, carryForward(gathered, rows))),
    ),
  );
}
