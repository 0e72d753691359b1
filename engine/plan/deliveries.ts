import { distinct } from '../model/collections';
import { timeThenRank } from '../sql/dialect';
import { type Sql, sql, timestamp } from '../sql/sql';
import type { MeasuredRecords } from './extent';

/** A delivery is what one mapping reads from one batch. */
export const batchOf = ({ feed }: MeasuredRecords): string =>
  JSON.stringify([feed.file.snapshotTime, feed.mapping.name]);

/** Numbers that say how new each record is among `parts`, which are oldest first. */
export function deliveryScale(parts: readonly MeasuredRecords[]): (records: MeasuredRecords) => Sql {
  const ranks = new Map(distinct(parts.map(batchOf)).map((batch, rank) => [batch, rank]));
  const hasStamps = parts.some(({ stamp }) => stamp);
  return (records) => {
    const rank = ranks.get(batchOf(records)) as number;
    return hasStamps ? timeThenRank(records.stamp ?? timestamp(records.feed.file.snapshotTime), rank) : sql`${rank}`;
  };
}
