// The dates and periods that a feed's records cover. Knowing that two feeds do not overlap keeps each out of the
// other's steps, so a new month rebuilds nothing of the months before it.
import { compareText } from '../model/collections';
import { fileTypeOf } from '../model/mapping';
import { lowerCase } from '../sql/dialect';
import { all, duckDbOnly, known, NULL, type Sql, sql } from '../sql/sql';
import { stored, type Table } from '../sql/step';
import { roleInput } from './fields';
import { type NodeRecords, subjectOf } from './record-nodes';
import { TEXT_ROLES } from './records';

/** Both ends are included, and compare as text. */
export interface Span {
  first: string;
  last: string;
}

export interface Extent extends Span {
  firstPeriod: string | null;
  lastPeriod: string | null;
  rows: number;
  /** Those that say which subject they are about. Only they form snapshots, or override. */
  keyedRows: number;
}

export interface MeasuredRecords extends NodeRecords {
  extent: Extent;
  /** False once some of the measured rows may have been overridden. */
  isWhole: boolean;
}

/** What tells one subject from another, before any is looked up. */
export const subjectCells = (records: NodeRecords): Sql[] => subjectOf(records).identifying.map(({ value }) => value);

export const isKeyed = (records: NodeRecords): Sql => all(subjectCells(records).map(known));

export const periodOf = ({ feed }: NodeRecords): Sql =>
  roleInput(feed, 'recordPeriod') ? lowerCase(TEXT_ROLES.recordPeriod) : sql`CAST(${NULL} AS VARCHAR)`;

/** Undefined where only the cells can tell. */
export function evidentExtent({ feed, isDated }: NodeRecords): Extent | undefined {
  const { mapping, file } = feed;
  if (isDated || mapping.action || roleInput(feed, 'recordPeriod') || fileTypeOf(mapping) === 'temporal')
    return undefined;
  const time = file.snapshotTime.replace('Z', '000Z');
  const rows = file.table.rowCount;
  return { first: time, last: time, firstPeriod: null, lastPeriod: null, rows, keyedRows: rows };
}

export function extentQuery(records: NodeRecords): Table {
  const written = (time: Sql): Sql => duckDbOnly(sql`strftime(${time}, '%Y-%m-%dT%H:%M:%S.%fZ')`);
  const period = periodOf(records);
  // As hex, periods sort in JavaScript as they do in SQL.
  return stored(sql`SELECT ${written(sql`min(${records.at})`)} AS first, ${written(sql`max(${records.at})`)} AS last,
      hex(min(${period})) AS "firstPeriod", hex(max(${period})) AS "lastPeriod",
      count(*) AS "rows", count(CASE WHEN ${isKeyed(records)} THEN 1 END) AS "keyedRows"
    FROM ${records.table}`);
}

export function spanOver(spans: readonly Span[]): Span {
  const ends = spans.flatMap(({ first, last }) => [first, last]).sort(compareText);
  return { first: ends[0] ?? '', last: ends.at(-1) ?? '' };
}

export const isInstant = ({ first, last }: Span): boolean => first === last;

/** Groups the items whose spans overlap, directly or through others. Earliest first. */
export function overlapping<T>(items: readonly T[], spanOf: (item: T) => Span): T[][] {
  const clusters: T[][] = [];
  let reach = '';
  for (const item of items.toSorted((a, b) => compareText(spanOf(a).first, spanOf(b).first))) {
    const { first, last } = spanOf(item);
    if (clusters.length && first <= reach) clusters.at(-1)?.push(item);
    else clusters.push([item]);
    if (last > reach) reach = last;
  }
  return clusters;
}
