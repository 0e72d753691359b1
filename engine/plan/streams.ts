// A stream is one node, relation or event of a mapping, across all its batches.

import { distinct } from '../model/collections';
import { quotient } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import { aliased, join, numbered, type Sql, sql } from '../sql/sql';
import { type Table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { batchOf } from './deliveries';
import type { MeasuredRecords } from './extent';
import { groupOf, isSnapshot, type Snapshots } from './snapshots';
import { HOLDS, NO_TIME, type Shape, type Speaker, spoken, spokenColumns, statementColumns } from './statements';
import type { Topic } from './topic';

export interface Stream {
  speakers: Speaker[];
  /** Set when its statements last only until the target group's next snapshot. */
  snapshots?: Snapshots & { group: MeasuredRecords[] };
}

/** A topic with its speakers numbered, which their origins refer to. */
export interface Forum extends Topic {
  shape: Shape;
  numberOf(speaker: Speaker): number;
}

export const endsWithSnapshot = ({ records, hold, expires }: Speaker): boolean =>
  isSnapshot(records) && (hold !== HOLDS.NONE || expires);

export function streamsOf({ adders, snapshotsOf }: Topic): Stream[] {
  const groups = Map.groupBy(distinct(adders.filter(endsWithSnapshot).map(({ records }) => records)), groupOf);
  return [...Map.groupBy(adders, ({ part }) => part).values()].map((speakers) => {
    const first = speakers[0] as Speaker;
    const group = endsWithSnapshot(first) ? groups.get(groupOf(first.records)) : undefined;
    return { speakers, snapshots: group && { group, ...snapshotsOf(group) } };
  });
}

export const allSpoken = ({ shape, numberOf, deliveryOf }: Forum, speakers: readonly Speaker[]): Table =>
  view(unionAll(speakers.map((speaker) => spoken(shape, speaker, numberOf(speaker), deliveryOf(speaker.records)))));

/** A row that says nothing about this part still replaces the range. */
function newestRanges({ shape, numberOf, deliveryOf }: Forum, speakers: readonly Speaker[]): Sql {
  const rows = speakers.map(
    (speaker) => sql`SELECT ${spokenColumns(shape, speaker, numberOf(speaker), deliveryOf(speaker.records))},
      ${join([...aliased(speaker.rangeKey ?? [], 'r'), sql`${speaker.where} AS speaks`])} FROM ${speaker.table}`,
  );
  const range = [...numbered('r', speakers[0]?.rangeKey?.length ?? 0), sql`"at"`];
  return sql`SELECT ${statementColumns(shape)}
    FROM (SELECT *, max(delivery) OVER (PARTITION BY ${join(range)}) AS newest FROM (${unionAll(rows)}))
    WHERE speaks AND delivery = newest`;
}

/** Every statement of the stream. */
export function inFull(forum: Forum, { speakers, snapshots }: Stream): Sql {
  const { rangeKey, expires, records } = speakers[0] as Speaker;
  const isRedelivered = speakers.some(
    (other) => other.records.stamp || other.records.feed.file.snapshotTime !== records.feed.file.snapshotTime,
  );
  if (rangeKey && isRedelivered) return newestRanges(forum, speakers);
  const rows = allSpoken(forum, speakers);
  if (!snapshots) return sql`SELECT * FROM ${rows}`;
  return sql`SELECT ${statementColumns(forum.shape, { held_until: sql`next`, said_until: expires ? sql`next` : NO_TIME })}
    FROM ${rows} JOIN ${snapshots.dates} USING ("at")`;
}

/** For statements of the given speakers: a number that those from one batch of one mapping share. */
export function batchOfOrigin({ numberOf }: Pick<Forum, 'numberOf'>, speakers: readonly Speaker[]): Sql {
  const batches = [...Map.groupBy(speakers, ({ records }) => batchOf(records)).values()];
  const cases = batches.map(
    (own, batch) =>
      sql`WHEN ${quotient(sql`origin`, ROWS_PER_FEED)} IN (${join(own.map((speaker) => sql`${numberOf(speaker)}`))}) THEN ${batch}`,
  );
  return sql`CASE ${join(cases, sql` `)} END`;
}
