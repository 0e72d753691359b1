// When a node or a `many` edge is alive. A table of lives has `k0…`, `born`, `died` and `origin`; one thing's rows
// neither overlap nor touch.
import { distinct } from '../model/collections';
import { earliestKnown } from '../sql/dialect';
import { all, equalPairs, join, numbered, qualified, type Sql, sql, timestamp } from '../sql/sql';
import { type Table, view } from '../sql/step';
import type { Gathered } from './gather';
import { repeatsIn } from './repeats';
import { HOLDS, NO_TIME } from './statements';
import { endsWithSnapshot } from './streams';

/** Later than any date that a cell can hold. */
export const FOREVER = timestamp('+010001-01-01T00:00:00Z');

export const orForever = (time: Sql): Sql => sql`coalesce(${time}, ${FOREVER})`;

/** Spans that overlap or touch become one. */
export function uniteSpans(identity: readonly Sql[], spans: Sql): Sql {
  const key = join(identity);
  const order = sql`PARTITION BY ${key} ORDER BY born`;
  const starts = sql`SELECT ${key}, born, max(${orForever(sql`s.died`)}) AS died, min(s.origin) AS origin
    FROM (${spans}) s WHERE born < ${orForever(sql`s.died`)} GROUP BY ${key}, born`;
  const reached = sql`SELECT *, max(died) OVER (${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach,
    max(died) OVER (${order} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS last_reach FROM (${starts})`;
  return sql`SELECT ${key}, born, nullif(coalesce(lead(reach) OVER (${order}), last_reach), ${FOREVER}) AS died, origin
    FROM (${reached}) WHERE reach IS NULL OR reach < born`;
}

/** Whether the records can end a life, or take away its start. */
export function recordsCanEnd({ adders, removers, isOneMoment }: Gathered): boolean {
  if (isOneMoment) return false;
  const holders = adders.filter(({ hold }) => hold !== HOLDS.NONE);
  const snapshotDates = adders
    .filter(endsWithSnapshot)
    .flatMap(({ records: { extent } }) => [extent.first, extent.last]);
  return (
    removers.length > 0 ||
    distinct(holders.map(({ hold }) => hold)).length > 1 ||
    holders.some(
      (speaker) => speaker.records.until || (endsWithSnapshot(speaker) && distinct(snapshotDates).length > 1),
    )
  );
}

/** Lives as the records alone give them. */
export function recordedLives(gathered: Gathered): Table {
  const { shape, rows, ends } = gathered;
  const key = join(shape.identity);
  const cut = ends
    ? sql`(SELECT min(e."at") FROM ${ends} e WHERE ${equalPairs(qualified(sql`e`, shape.identity), qualified(sql`s`, shape.identity))}
        AND (e."at" > s."at" OR (e."at" = s."at" AND e.delivery > s.delivery)))`
    : NO_TIME;
  const holds = view(sql`SELECT ${key}, "at" AS born, ${earliestKnown([sql`held_until`, cut])} AS died, origin, hold
    FROM ${rows} s WHERE hold > 0`);
  const isMixed = distinct(gathered.adders.map(({ hold }) => hold).filter(Boolean)).length > 1;
  return repeatsIn(holds, shape.identity, gathered).treat(
    (lone) => sql`SELECT ${key}, born, died, origin FROM ${lone} WHERE born < ${orForever(sql`died`)}`,
    (repeated) =>
      uniteSpans(
        shape.identity,
        isMixed
          ? sql`SELECT * FROM (SELECT *, max(hold) OVER (PARTITION BY ${key}) AS firmest FROM ${repeated}) WHERE hold = firmest`
          : sql`SELECT * FROM ${repeated}`,
      ),
  );
}

export interface Bound {
  lives: Sql;
  /** The identity columns that those lives are of. */
  key: readonly Sql[];
}

/** The versions, cut to the times at which all of `bounds` are alive. */
export function withinLives(
  versions: Table,
  identityCount: number,
  valueCount: number,
  bounds: readonly Bound[],
): Table {
  const passedOn = qualified(sql`v`, [...numbered('k', identityCount), ...numbered('v', valueCount)]);
  return bounds.reduce((rows, { lives, key }) => {
    const overlaps = all([
      equalPairs(qualified(sql`v`, key), qualified(sql`l`, numbered('k', key.length))),
      sql`greatest(valid_from, born) < ${orForever(earliestKnown([sql`valid_to`, sql`died`]))}`,
    ]);
    return view(sql`SELECT ${join(passedOn)}, greatest(valid_from, born) AS valid_from,
        ${earliestKnown([sql`valid_to`, sql`died`])} AS valid_to, v.origin, origins
      FROM ${rows} v JOIN ${lives} l ON ${overlaps}`);
  }, versions);
}
