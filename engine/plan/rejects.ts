import type { Entity } from '../model/ontology';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import { all, FALSE, isAmong, join, known, literal, NULL, not, type Sql, sql, TRUE } from '../sql/sql';
import { isInTable, stagedRecords, stagedRows } from '../sql/staged';
import { stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Cast } from './cast';
import { cellChecks, nodeCheck, unmatchedCheck } from './cell-checks';
import { type Check, failures } from './check';
import type { MeasuredRecords } from './extent';
import type { Feed } from './feeds';
import { roleInput } from './fields';
import type { Hit } from './gather';
import { mayMiss } from './match';
import { isMatchedOnProperty, type NodeRecords, subjectOf, withLookups } from './record-nodes';
import { isOwnTenant, roleText } from './select';

/** A feed, before any of its records is dropped. */
export interface ReadFeed {
  feed: Feed;
  table: Table;
  filtered?: Table;
  /** The checks that drop a row whole. */
  checks: Check[];
  parts: NodeRecords[];
}

export interface Findings {
  cast: Cast;
  misses: ReadonlyMap<Entity, Table | undefined>;
  hits: readonly Hit[];
}

/** The rows that never became records. */
export function fileRejects(feed: Feed): Sql[] {
  const { table: staged } = feed.file;
  const malformed: Check = {
    fails: staged.rejectedRows ? all([known(sql`overflow`), isInTable(staged)]) : FALSE,
    code: 'malformed_row',
    column: null,
    value: sql`overflow`,
    message:
      staged.layout.format === 'json'
        ? 'The value is no object.'
        : 'The row has more cells than the header. A separator in an unquoted cell can cause this.',
    losesRow: true,
  };
  const failed: Check = {
    fails: staged.isPrepared && staged.rejectedRows ? all([known(sql`failure`), isInTable(staged)]) : FALSE,
    code: 'transform_failed',
    column: null,
    value: sql`failure`,
    message: 'The transformer threw, or returned no object.',
    losesRow: true,
  };
  const foreign: Check = {
    fails: not(isOwnTenant(feed)),
    code: 'wrong_tenant',
    column: roleInput(feed, 'tenantColumn')?.columnName ?? null,
    value: roleText(feed, 'tenantColumn') ?? NULL,
    message: 'The row does not have this workspace’s tenant code.',
    losesRow: true,
  };
  return [...failures([malformed, failed], stagedRows(staged)), ...failures([foreign], stagedRecords(staged))];
}

function referenceRejects(records: MeasuredRecords, { misses }: Findings): Sql[] {
  return records.nodes.flatMap((node) => {
    const missing = mayMiss(node, records) && misses.get(node.entity);
    if (!missing) return [];
    const rows = (where: Sql): Sql =>
      unionAll(failures([unmatchedCheck(node, TRUE)], sql`(SELECT * FROM ${records.table} WHERE ${where})`));
    return [
      sql`SELECT * FROM ${view({ test: sql`SELECT count(*) = 0 FROM ${missing}`, shortcut: NO_FAILURES, otherwise: rows(isAmong(node.key, missing)) })}`,
    ];
  });
}

function idleCorrections(records: MeasuredRecords, { hits, misses }: Findings): Sql[] {
  const { effect, feed } = records;
  if (effect !== 'delete' && effect !== 'edit') return [];
  const subject = subjectOf(records);
  const found = hits.filter((hit) => hit.records === records).map(({ rows }) => rows);
  const missing = mayMiss(subject, records) && misses.get(subject.entity);
  const isIdle = all([
    found.length ? sql`"row" NOT IN (${unionAll(found)})` : TRUE,
    // That row is rejected as unmatched already.
    missing ? not(isAmong(subject.key, missing)) : TRUE,
  ]);
  const sought = feed.mapping.events.length
    ? 'No such event'
    : `Nothing with this key${records.isDated ? ' and date' : ''}`;
  const check = nodeCheck(
    subject,
    'no_match',
    TRUE,
    `${sought} was delivered before this ${effect}, so it changes nothing.`,
  );
  return failures([check], sql`(SELECT * FROM ${records.table} WHERE ${isIdle})`);
}

/** A deleted subject leaves no rejects, whose values would tell of it. */
function isAboutKeptSubject({ table: rows, parts: [part] }: ReadFeed, { erased }: Cast): Sql {
  const subject = part && subjectOf(part);
  const keys = subject && !isMatchedOnProperty(subject) && erased.get(subject.entity);
  return keys ? sql`"row" NOT IN (SELECT "row" FROM ${rows} WHERE ${isAmong(subject.key, keys)})` : TRUE;
}

/** `kept` are the feed's records that are not overridden. What its own cells decide is stored, for later loads. */
export function feedRejects(read: ReadFeed, kept: readonly MeasuredRecords[], findings: Findings): Sql[] {
  const own = [
    ...fileRejects(read.feed),
    ...failures(read.checks, read.table),
    ...kept.flatMap((records) =>
      failures(cellChecks(records, findings.cast.ontology), withLookups(records, records.nodes)),
    ),
  ];
  const rejects = [
    ...(own.length ? [sql`SELECT * FROM ${stored(unionAll(own))}`] : []),
    ...kept.flatMap((records) => [...referenceRejects(records, findings), ...idleCorrections(records, findings)]),
  ];
  return rejects.length
    ? [sql`SELECT * FROM (${unionAll(rejects)}) WHERE ${isAboutKeptSubject(read, findings.cast)}`]
    : [];
}

const NO_FAILURES = sql`SELECT 0 AS "row", '' AS "column", '' AS value, '' AS code, '' AS message, FALSE AS loses_row WHERE FALSE`;

export interface RejectTables {
  /** In the public columns. */
  rejects: Table;
  /** For each account with any: its position as `feed`, and the counts `rejects`, `rejected` and `unreadable`. */
  counts: Table;
  /** `feed` and `row` of the rows of which an account loads nothing. */
  leftOut: Table;
}

interface Losses {
  feed: Feed;
  /** A list for each of the account's melted columns. */
  rejects: readonly (readonly Sql[])[];
  filtered: readonly Table[];
}

/** What an account's melted columns share is one reject, and several lost records. */
export function collectRejects(feeds: readonly Losses[]): RejectTables {
  const each = feeds.flatMap(({ feed: { mapping, file }, rejects }, index) =>
    rejects.flatMap((own, part) =>
      own.map(
        (rows) =>
          sql`SELECT ${index} AS feed, ${part} AS part, ${literal(mapping.name)} AS mapping, ${literal(file.name)} AS file, * FROM (${rows})`,
      ),
    ),
  );
  const found = table(
    unionAll([sql`SELECT 0 AS feed, 0 AS part, '' AS mapping, '' AS file, * FROM (${NO_FAILURES})`, ...each]),
  );
  const columns = sql`mapping, file, "row", "column", value, code, message`;
  const listed = feeds.some(({ rejects }) => rejects.length > 1)
    ? table(sql`SELECT DISTINCT feed, ${columns} FROM ${found}`)
    : found;
  const lost = (test: Sql): Sql =>
    sql`count(DISTINCT CASE WHEN ${test} THEN CAST(part AS BIGINT) * ${ROWS_PER_FEED} + "row" END)`;
  const dropped = unionAll([
    sql`SELECT feed, "row" FROM ${found} WHERE loses_row GROUP BY feed, part, "row"`,
    ...feeds.flatMap(({ filtered }, index) => filtered.map((rows) => sql`SELECT ${index} AS feed, "row" FROM ${rows}`)),
  ]);
  const parts = sql`CAST([${join(feeds.map(({ rejects }) => sql`${rejects.length}`))}] AS INTEGER[])[feed + 1]`;
  return {
    leftOut: stored(sql`SELECT feed, "row" FROM (${dropped}) GROUP BY feed, "row" HAVING count(*) = ${parts}`),
    rejects: stored(sql`SELECT ${columns} FROM ${listed} ORDER BY feed, "row", "column", code, message`),
    counts: stored(sql`SELECT * FROM (SELECT feed, count(*) AS rejects FROM ${listed} GROUP BY feed) JOIN (
      SELECT feed, ${lost(sql`loses_row`)} AS rejected,
        ${lost(sql`loses_row AND code IN ('malformed_row', 'transform_failed', 'bad_value', 'missing_key')`)} AS unreadable
      FROM ${found} GROUP BY feed) USING (feed)`),
  };
}
