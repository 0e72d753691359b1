import { fileTypeOf } from '../model/mapping';
import { aliased, all, equalPairs, FALSE, join, not, numbered, type Sql, sql, TRUE, timestamp } from '../sql/sql';
import { stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { isInstant, isKeyed, type MeasuredRecords } from './extent';
import { isMatchedOnProperty, subjectOf } from './record-nodes';

export const isSnapshot = ({ feed }: MeasuredRecords): boolean => fileTypeOf(feed.mapping) === 'temporal';

export const groupOf = ({ feed: { mapping } }: MeasuredRecords): string =>
  mapping.targetGroup ? `group ${mapping.targetGroup}` : `mapping ${mapping.name}`;

export interface RecordDeletes {
  /** Those that delete whole records of one entity. */
  parts: readonly MeasuredRecords[];
  deliveryOf(records: MeasuredRecords): Sql;
}

function isDeleted(records: MeasuredRecords, { parts, deliveryOf }: RecordDeletes): Sql {
  const subject = subjectOf(records);
  if (parts.length === 0 || isMatchedOnProperty(subject)) return FALSE;
  const keyOf = (part: MeasuredRecords): Sql[] => [...subjectOf(part).key, part.at];
  const deletes = view(
    unionAll(
      parts.map(
        (part) => sql`SELECT ${join(aliased(keyOf(part), 'gone'))}, ${deliveryOf(part)} AS gone_by FROM ${part.table}`,
      ),
    ),
  );
  return sql`EXISTS (SELECT 1 FROM ${deletes}
    WHERE ${equalPairs(numbered('gone', subject.key.length + 1), keyOf(records))} AND gone_by > ${deliveryOf(records)})`;
}

export interface Snapshots {
  /** `at`, `size` and `next`, the date of the following snapshot, for each date of the group's records. */
  dates: Table;
  /** Whether no record is overridden or deleted, so that the extents say which dates are snapshots. */
  isFirm: boolean;
}

/** A date is a snapshot while a record with a key is left. */
export function snapshotDates(
  group: readonly MeasuredRecords[],
  deletesFor: (records: MeasuredRecords) => RecordDeletes,
): Snapshots {
  const sizes = group.map((records) => {
    const { extent, isWhole } = records;
    const counts = not(isDeleted(records, deletesFor(records)));
    if (isInstant(extent) && isWhole && counts === TRUE)
      return sql`SELECT ${timestamp(extent.first)} AS "at", ${extent.keyedRows} AS size`;
    return sql`SELECT * FROM ${stored(sql`SELECT ${records.at} AS "at", count(CASE WHEN ${all([isKeyed(records), counts])} THEN 1 END) AS size
      FROM ${records.table} GROUP BY 1`)}`;
  });
  const dates = table(sql`SELECT "at", size,
      min(CASE WHEN size > 0 THEN "at" END) OVER (ORDER BY "at" ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS next
    FROM (SELECT "at", sum(size) AS size FROM (${unionAll(sizes)}) GROUP BY "at")`);
  return { dates, isFirm: group.every((records) => records.isWhole && deletesFor(records).parts.length === 0) };
}
