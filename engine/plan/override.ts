// The step "override": drops the records that later ones of the same mapping replace.

import { distinct } from '../model/collections';
import { type Mapping, overrideOf } from '../model/mapping';
import { canOverride } from '../model/settings';
import { timeThenRank } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import {
  aliased,
  all,
  equalPairs,
  FALSE,
  isAmong,
  join,
  known,
  not,
  numbered,
  qualified,
  type Sql,
  sql,
  TRUE,
  timestamp,
} from '../sql/sql';
import { rowByRow, stored, type Table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { isKeyed, type MeasuredRecords, overlapping, periodOf, type Span, subjectCells } from './extent';
import { compareFeeds } from './feeds';
import { roleInput } from './fields';
import { TEXT_ROLES } from './records';
import { ATTRIBUTE, isLog } from './select';

export interface Overridden {
  records: MeasuredRecords;
  /** What is left; undefined when that is known to be nothing. */
  kept?: MeasuredRecords;
  /** How many rows went, if any could. */
  count?: Sql;
  /** One row with `count`: the subjects that went and that the newer records lack. */
  lostSubjects?: Table;
}

/** Records are replaced by those with an equal `likeness` and a higher `rank`. */
interface Rivalry {
  rivals: MeasuredRecords[];
  likeness(records: MeasuredRecords): Sql[];
  rank(records: MeasuredRecords): Sql;
  /** Whether a subject can go without a successor. */
  losesSubjects: boolean;
}

const timeOf = ({ feed }: MeasuredRecords): string => feed.file.snapshotTime;

const overrides = (records: MeasuredRecords): Sql => (records.effect === 'delete' ? FALSE : isKeyed(records));

/** `part` (the position among the rivals) and `row` of each replaced record. */
function replacedRows({ rivals, likeness, rank }: Rivalry): Table {
  const queries = rivals.map(
    (records, part) => sql`SELECT ${part} AS part, "row", ${rank(records)} AS rank, ${overrides(records)} AS overrides,
      ${join(aliased(likeness(records), 'k'))} FROM ${records.table} WHERE ${all(likeness(records).map(known))}`,
  );
  const rows = rowByRow(unionAll(queries));
  const key = numbered('k', likeness(rivals[0] as MeasuredRecords).length);
  return stored(sql`SELECT part, "row" FROM ${rows} r
    JOIN (SELECT ${join(key)}, max(rank) AS rank FROM ${rows} WHERE overrides GROUP BY ${join(key)}) newest
    ON ${equalPairs(qualified(sql`r`, key), qualified(sql`newest`, key))} WHERE r.rank < newest.rank`);
}

function batchRivalries(mapping: Mapping, parts: readonly MeasuredRecords[]): Rivalry[] {
  const override = canOverride(mapping) ? overrideOf(mapping) : 'none';
  if (override === 'none') return [];
  const [isByPeriod, isBySubject] = [override.startsWith('record-period'), override.endsWith('-and-id')];
  const likeness = (records: MeasuredRecords): Sql[] => [
    isByPeriod ? periodOf(records) : records.at,
    ...(isBySubject ? subjectCells(records) : []),
    ...(override === 'event-date-and-id' && isLog(records.feed) ? [ATTRIBUTE] : []),
  ];
  // Created nodes have no key, so no two records are about one subject.
  if (isBySubject && parts.some((records) => subjectCells(records).length === 0)) return [];
  const spanOf = ({ extent }: MeasuredRecords): Span =>
    isByPeriod ? { first: extent.firstPeriod ?? '', last: extent.lastPeriod ?? '' } : extent;
  return overlapping(parts, spanOf).flatMap((cluster) => {
    const rivals = cluster.toSorted((a, b) => compareFeeds(a.feed, b.feed));
    const times = distinct(rivals.map(timeOf));
    const rank = (records: MeasuredRecords): Sql => sql`${times.indexOf(timeOf(records))}`;
    return times.length > 1 ? [{ rivals, likeness, rank, losesSubjects: !isBySubject }] : [];
  });
}

function idRivalries(parts: readonly MeasuredRecords[]): Rivalry[] {
  const rivals = parts.filter(({ feed }) => roleInput(feed, 'recordIdColumn'));
  const feeds = distinct(rivals.map(({ feed }) => feed));
  const hasStamps = rivals.some(({ stamp }) => stamp);
  const rank = ({ feed, stamp = timestamp(feed.file.snapshotTime) }: MeasuredRecords): Sql => {
    const place = sql`CAST(${feeds.indexOf(feed) * ROWS_PER_FEED} AS BIGINT) + "row"`;
    return hasStamps ? timeThenRank(stamp, place) : place;
  };
  return rivals.length ? [{ rivals, likeness: () => [TEXT_ROLES.recordIdColumn], rank, losesSubjects: false }] : [];
}

const laterAdds = (records: MeasuredRecords, { rivals }: Rivalry): MeasuredRecords[] =>
  rivals.filter((other) => other.effect !== 'delete' && other.extent.keyedRows > 0 && timeOf(other) > timeOf(records));

/** A snapshot that was sent again is gone whole, which the extents alone show. */
const isResent = (records: MeasuredRecords, rivalry: Rivalry): boolean =>
  rivalry.losesSubjects &&
  overrideOf(records.feed.mapping) === 'event-date' &&
  laterAdds(records, rivalry).some(({ extent }) =>
    [extent.last, records.extent.first, records.extent.last].every((time) => time === extent.first),
  );

function lostSubjects(records: MeasuredRecords, rivalry: Rivalry, isReplaced: Sql): Table | undefined {
  const [subject, later] = [subjectCells(records), laterAdds(records, rivalry)];
  if (!rivalry.losesSubjects || records.effect === 'delete' || subject.length === 0 || later.length === 0)
    return undefined;
  const keyOf = (part: MeasuredRecords): Sql[] => [...rivalry.likeness(part), ...subjectCells(part)];
  const successors = view(
    unionAll(later.map((part) => sql`SELECT ${join(aliased(keyOf(part), 'k'))} FROM ${part.table}`)),
  );
  return stored(sql`SELECT count(*) AS count FROM (SELECT DISTINCT ${join(subject)} FROM ${records.table}
    WHERE ${all([isKeyed(records), isReplaced, not(isAmong(keyOf(records), successors))])})`);
}

function overrideWithin(mapping: Mapping, parts: readonly MeasuredRecords[]): Overridden[] {
  const rivalries = [...batchRivalries(mapping, parts), ...idRivalries(parts)].map((rivalry) => ({
    ...rivalry,
    replaced: replacedRows(rivalry),
  }));
  return parts.map((records) => {
    const own = rivalries.filter(
      ({ rivals, losesSubjects }) =>
        rivals.includes(records) && (!losesSubjects || rivals.some((other) => timeOf(other) > timeOf(records))),
    );
    const [first] = own;
    if (!first) return { records, kept: records };
    if (isResent(records, first))
      return { records, count: sql`${records.extent.rows}`, lostSubjects: lostSubjects(records, first, TRUE) };
    const rowsBy = ({ replaced, rivals }: (typeof own)[number]): Sql =>
      sql`SELECT "row" FROM ${replaced} WHERE part = ${rivals.indexOf(records)}`;
    const gone = view(unionAll(own.map(rowsBy)));
    return {
      records,
      kept: {
        ...records,
        isWhole: false,
        table: view(sql`SELECT * FROM ${records.table} WHERE "row" NOT IN (SELECT "row" FROM ${gone})`),
      },
      count: sql`(SELECT count(DISTINCT "row") FROM ${gone})`,
      lostSubjects: lostSubjects(records, first, sql`"row" IN (${rowsBy(first)})`),
    };
  });
}

/** `parts` are oldest first, and so is the result. */
export function applyOverrides(parts: readonly MeasuredRecords[]): Overridden[] {
  const results = [...Map.groupBy(parts, ({ feed }) => feed.mapping)].flatMap(([mapping, own]) =>
    overrideWithin(mapping, own),
  );
  const resultFor = new Map(results.map((result) => [result.records, result]));
  return parts.map((records) => resultFor.get(records) as Overridden);
}
