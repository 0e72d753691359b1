// What differs between two versions.
import type { Window } from '../model/paging';
import type { TableKind } from '../model/version';
import type { Session } from '../run/session';
import { hashOf } from '../sql/dialect';
import { aliased, any, equalPairs, join, literal, numbered, qualified, type Sql, sql, TRUE } from '../sql/sql';
import { table } from '../sql/step';
import { displayText, isoTime } from '../sql/write-value';
import { comparable, type Side, type TablePair } from './pairs';
import { type Cells, isValidAt, labelOf, type OpenTable } from './version';

/** `history`: the same at present, and different at some other time. An event that is gone has `ended`. */
export const CHANGE_KINDS = ['added', 'changed', 'ended', 'history'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export type ChangeCounts = { kind: TableKind; name: string } & Record<ChangeKind, number>;

/** One version of a node or edge, or one event. */
export interface Stretch {
  from: string;
  until: string | null;
  cells: Cells;
}

export interface ChangedRow {
  change: ChangeKind;
  key: string[];
  label: string;
  /** For `history`, the stretches that only that side has; otherwise the present one, if there is one. */
  before: Stretch[];
  after: Stretch[];
}

const SIDES: Side[] = ['before', 'after'];
const MOST_STRETCHES = 10;

const isIdentical = ({ before, after }: TablePair): boolean => before?.tableId === after?.tableId;

/** What tells the side's things apart. An event is told by its time and values too. */
function identityIn(pair: TablePair, side: Side): Sql[] {
  const key =
    pair.identity?.map((part) => comparable(part, side)) ?? pair[side]?.columns.identity.map(displayText) ?? [];
  return pair.kind === 'events'
    ? [...key, sql`_at`, hashOf([TRUE, ...pair.values.map((value) => comparable(value, side))])]
    : key;
}

const isPresent = ({ kind }: TablePair, present: string): Sql => (kind === 'events' ? TRUE : isValidAt(present));

const timesOf = ({ kind }: TablePair): [Sql, Sql] =>
  kind === 'events' ? [sql`_at`, sql`NULL`] : [sql`_valid_from`, sql`_valid_to`];

/** For each thing, a fingerprint of its present state and one of its whole history. */
function fingerprints(pair: TablePair, side: Side, present: string): Sql {
  const state = hashOf([TRUE, ...pair.values.map((value) => comparable(value, side))]);
  const total = (hash: Sql): Sql => sql`sum(CAST(${hash} AS HUGEINT))`;
  const key = identityIn(pair, side);
  return sql`(SELECT ${join(aliased(key, 'k'))}, ${total(sql`CASE WHEN ${isPresent(pair, present)} THEN ${state} END`)} AS state,
      ${total(hashOf([state, ...timesOf(pair)]))} AS history
    FROM ${(pair[side] as OpenTable).rows} GROUP BY ${join(key.map((_, index) => sql`${index + 1}`))})`;
}

/** `change`, and `key` as text, of each thing that differs. */
function differences(pair: TablePair, present: string): Sql {
  const keyOf = (side: Side): Sql[] =>
    qualified(side === 'before' ? sql`b` : sql`a`, numbered('k', identityIn(pair, side).length));
  const asText = (key: Sql[]): Sql => sql`[${join(key.map((part) => sql`CAST(${part} AS VARCHAR)`))}]`;
  if (!pair.identity) {
    const alone = SIDES.filter((side) => pair[side]).map(
      (
        side,
      ) => sql`SELECT ${literal(side === 'after' ? 'added' : 'ended')} AS change, ${asText(numbered('k', keyOf(side).length))} AS key
        FROM ${fingerprints(pair, side, present)} WHERE state IS NOT NULL`,
    );
    return table(join(alone, sql` UNION ALL `));
  }
  return table(sql`SELECT CASE WHEN a.state IS NOT DISTINCT FROM b.state THEN 'history' WHEN b.state IS NULL THEN 'added'
      WHEN a.state IS NULL THEN 'ended' ELSE 'changed' END AS change,
      ${asText(keyOf('after').map((part, index) => sql`coalesce(${part}, ${keyOf('before')[index] as Sql})`))} AS key
    FROM ${fingerprints(pair, 'before', present)} b FULL JOIN ${fingerprints(pair, 'after', present)} a ON ${equalPairs(keyOf('before'), keyOf('after'))}
    WHERE a.history IS DISTINCT FROM b.history`);
}

/** Only the tables in which something differs. */
export async function countChanges(
  session: Session,
  pairs: readonly TablePair[],
  present: string,
): Promise<ChangeCounts[]> {
  const found: ChangeCounts[] = [];
  for (const pair of pairs.filter((one) => !isIdentical(one))) {
    const counts = await session.rows<{ change: ChangeKind; count: number }>(
      sql`SELECT change, count(*) AS count FROM ${differences(pair, present)} GROUP BY change`,
    );
    const none = { kind: pair.kind, name: pair.name, added: 0, changed: 0, ended: 0, history: 0 };
    if (counts.length)
      found.push({ ...none, ...Object.fromEntries(counts.map(({ change, count }) => [change, count])) });
  }
  return found;
}

interface StretchRow extends Stretch {
  key: string[];
  shown: string[];
  label: string;
  isPresent: boolean;
}

function stretchesOf(
  session: Session,
  pair: TablePair,
  side: Side,
  keys: readonly string[][],
  present: string,
): Promise<StretchRow[]> {
  const opened = pair[side];
  if (!opened) return Promise.resolve([]);
  const key = identityIn(pair, side).map((part) => sql`CAST(${part} AS VARCHAR)`);
  const fitting = keys.filter((one) => one.length === key.length);
  const cells = pair.values.map((value) => (value[side] ? displayText(value[side]) : sql`NULL`));
  const { identity } = opened.columns;
  const [from, until] = timesOf(pair);
  return session.rows<StretchRow>(sql`SELECT [${join(key)}] AS key, [${join(identity.map(displayText))}] AS shown,
      ${pair.kind === 'nodes' ? labelOf(opened.columns) : sql`concat_ws(' → ', ${join(identity.map(displayText))})`} AS label,
      ${isoTime(from)} AS "from", ${isoTime(until)} AS until, CAST([${join(cells)}] AS VARCHAR[]) AS cells, ${isPresent(pair, present)} AS "isPresent"
    FROM ${opened.rows} WHERE ${any(fitting.map((one) => equalPairs(key, one.map(literal))))} ORDER BY ${from}`);
}

export async function listChanges(
  session: Session,
  pair: TablePair,
  change: ChangeKind,
  present: string,
  { offset, limit }: Window,
): Promise<{ properties: string[]; rows: ChangedRow[] }> {
  const found = await session.rows<{ key: string[] }>(sql`SELECT key FROM ${differences(pair, present)}
    WHERE change = ${literal(change)} ORDER BY strlen(key[1]), key LIMIT ${limit} OFFSET ${offset}`);
  const keys = found.map(({ key }) => key);
  const sides = [
    await stretchesOf(session, pair, 'before', keys, present),
    await stretchesOf(session, pair, 'after', keys, present),
  ];
  const rows = keys.map((key) => {
    const [then = [], now = []] = sides.map((side) =>
      side.filter((row) => JSON.stringify(row.key) === JSON.stringify(key)),
    );
    const stretch = ({ from, until, cells }: StretchRow): Stretch => ({ from, until, cells });
    const shownOf = (own: StretchRow[], other: StretchRow[]): Stretch[] => {
      const theirs = new Set(other.map((row) => JSON.stringify(stretch(row))));
      const isShown = (row: StretchRow): boolean =>
        change === 'history' ? !theirs.has(JSON.stringify(stretch(row))) : row.isPresent;
      return own.filter(isShown).slice(0, MOST_STRETCHES).map(stretch);
    };
    const { shown, label } = (now.at(-1) ?? then.at(-1)) as StretchRow;
    return {
      change,
      key: shown,
      label,
      before: change === 'added' ? [] : shownOf(then, now),
      after: change === 'ended' ? [] : shownOf(now, then),
    };
  });
  return { properties: pair.values.map(({ before, after }) => (after ?? before)?.property.name ?? ''), rows };
}
