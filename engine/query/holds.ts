import type { DamagedSnapshot } from '../model/version';
import { counted, formatCount } from '../model/wording';
import type { Session } from '../run/session';
import { type GraphColumn, sqlOf } from '../sql/graph-tables';
import { readLoneValue } from '../sql/read-value';
import {
  aliased,
  equalPairs,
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
import { table, view } from '../sql/step';
import type { Both } from './pairs';
import { comparable, isRetyped, pairTables, type Side, type TablePair } from './pairs';
import { type GraphVersion, isValidAt, type OpenTable, presentOf } from './version';

const MOST_ENDED_SHARE = 0.25;
const MOST_ENDED_ANYWAY = 10;

const count = (session: Session, rows: Sql): Promise<number> =>
  session.value<number>(sql`SELECT count(*) FROM ${rows}`);

/** The side's key, in the types that the later version has. */
const keyOf = ({ identity = [] }: TablePair, side: Side): Sql[] =>
  identity.map((part) =>
    side === 'before' && part.after && isRetyped(part)
      ? readLoneValue(comparable(part, side), part.after.property, {})
      : (part[side] as GraphColumn).sql,
  );

function keysIn(pair: TablePair, side: Side, where: Sql, more: Sql[] = []): Sql {
  const times =
    pair.kind === 'events'
      ? [sql`_at AS _valid_from, _at + INTERVAL 1 SECOND AS _valid_to`]
      : [sql`_valid_from, _valid_to`];
  return view(
    sql`SELECT ${join([...aliased(keyOf(pair, side), 'k'), ...times, ...more])} FROM ${(pair[side] as OpenTable).rows} WHERE ${where}`,
  );
}

/** The nodes that pass `isCurrent` before and not after. */
function endedNodes(pair: TablePair, isCurrent: Sql): Sql {
  const key = numbered('k', pair.identity?.length ?? 0);
  return table(
    sql`SELECT ${join(key)} FROM ${keysIn(pair, 'before', isCurrent)} WHERE ${not(isAmong(key, keysIn(pair, 'after', isCurrent)))}`,
  );
}

/** Those of `ended` that the snapshot ends, or that it leaves with no history at all. */
function endedBy(pair: TablePair, ended: Sql, { first, last }: DamagedSnapshot): Sql {
  const key = numbered('k', pair.identity?.length ?? 0);
  const livesOn = sql`_valid_to IS NULL OR _valid_to > ${timestamp(last)}`;
  const endsThen = keysIn(pair, 'after', sql`_valid_to BETWEEN ${timestamp(first)} AND ${timestamp(last)}`);
  return sql`${ended} WHERE ${not(isAmong(key, keysIn(pair, 'after', livesOn)))}
    AND (${isAmong(key, endsThen)} OR ${not(isAmong(key, keysIn(pair, 'after', TRUE)))})`;
}

async function endingHolds(
  session: Session,
  pair: TablePair,
  damaged: readonly DamagedSnapshot[],
  present: string,
): Promise<string[]> {
  const { name, before, after, identity } = pair;
  // A changed key ends nobody: `reshapingHolds` judges it.
  if (!before || before.tableId === after?.tableId || (after && !identity)) return [];
  // Nodes may be ended from today, or from a date that is still to come.
  for (const isCurrent of [isValidAt(present), sql`_valid_to IS NULL`]) {
    const total = await count(session, sql`${before.rows} WHERE ${isCurrent}`);
    const ended = after && endedNodes(pair, isCurrent);
    const ending = ended ? await count(session, ended) : total;
    const holds: string[] = [];
    if (ending > MOST_ENDED_ANYWAY && ending > total * MOST_ENDED_SHARE)
      holds.push(`It would end ${formatCount(ending)} of the ${formatCount(total)} current ${name} nodes.`);
    for (const snapshot of ending ? damaged.filter(({ entity }) => entity === name) : []) {
      const victims = ended ? await count(session, endedBy(pair, ended, snapshot)) : 0;
      if (victims)
        holds.push(
          `${snapshot.file} has ${counted(snapshot.unreadableRows, 'unreadable row')}, and would end ${counted(victims, `${name} node`)}.`,
        );
    }
    if (holds.length) return holds;
    const reachesAhead = sql`${(after ?? before).rows} WHERE greatest(_valid_from, _valid_to) > ${timestamp(present)}`;
    if ((await count(session, reachesAhead)) === 0) break;
  }
  return [];
}

const isReshaped = ({ before, after, identity, values }: TablePair): boolean =>
  before !== undefined && after !== undefined && (!identity || [...identity, ...values].some(isRetyped));

/** Over all of history, how many things no longer have a key of their own. */
async function lostKeys(session: Session, pair: TablePair): Promise<number> {
  const distinctKeys = (side: Side): Promise<number> => {
    const { columns, rows } = pair[side] as OpenTable;
    return count(session, sql`(SELECT DISTINCT ${join(sqlOf(columns.identity))} FROM ${rows})`);
  };
  if (!pair.identity) return (await distinctKeys('before')) - (await distinctKeys('after'));
  if (!pair.identity.some(isRetyped)) return 0;
  const key = numbered('k', pair.identity.length);
  const kept = sql`(SELECT DISTINCT ${join(key)} FROM ${keysIn(pair, 'before', TRUE)} WHERE ${isAmong(key, keysIn(pair, 'after', TRUE))})`;
  return (await distinctKeys('before')) - (await count(session, kept));
}

/** The versions in which the value was known and, at their start, no longer is. */
async function lostValues(session: Session, pair: TablePair, value: Both<GraphColumn>): Promise<number> {
  const isKnown = (side: Side): Sql => known((value[side] as GraphColumn).sql);
  const filled = (side: Side): Promise<number> =>
    count(session, sql`${(pair[side] as OpenTable).rows} WHERE ${isKnown(side)}`);
  if (!pair.identity) return (await filled('before')) - (await filled('after'));
  const key = numbered('k', pair.identity.length);
  const versions = keysIn(pair, 'after', TRUE, [sql`${isKnown('after')} AS is_known`]);
  const covering = sql`FROM ${versions} a WHERE ${equalPairs(qualified(sql`a`, key), qualified(sql`b`, key))}
    AND a._valid_from <= b._valid_from AND coalesce(a._valid_to > b._valid_from, TRUE)`;
  return count(
    session,
    sql`${keysIn(pair, 'before', isKnown('before'))} b WHERE NOT (SELECT bool_or(is_known) ${covering})`,
  );
}

async function reshapingHolds(session: Session, pair: TablePair): Promise<string[]> {
  const { name, values } = pair;
  const merged = await lostKeys(session, pair);
  const holds =
    merged > 0 ? [`With the changed key, ${formatCount(merged)} of ${name} would be merged with others or lost.`] : [];
  for (const value of values.filter(isRetyped)) {
    const lost = await lostValues(session, pair, value);
    const { name: property, type } = (value.after as GraphColumn).property;
    if (lost > 0) holds.push(`As ${type}, ${name}.${property} would lose ${counted(lost, 'value')}.`);
  }
  return holds;
}

const fruitless = ({ manifest: { report } }: GraphVersion): number =>
  (report.rejectsByCode.no_match ?? 0) + (report.rejectsByCode.unmatched ?? 0);

/** A sentence for each reason. What `current` shows as well has been approved already. */
export async function findHolds(
  session: Session,
  current: GraphVersion | undefined,
  next: GraphVersion,
): Promise<string[]> {
  const pairs = pairTables(current, next);
  const holds = pairs
    .filter(
      ({ kind, name, before }) =>
        kind === 'nodes' &&
        next.manifest.churning.includes(name) &&
        !current?.manifest.churning.includes(before?.name ?? ''),
    )
    .map(
      ({ name }) =>
        `The snapshots of ${name} mostly end each other. The event date may be the wrong column, or the files may each list only some.`,
    );
  if (!current) return holds;

  const present = presentOf([current, next]);
  for (const pair of pairs) {
    if (pair.kind === 'nodes')
      holds.push(...(await endingHolds(session, pair, next.manifest.damagedSnapshots, present)));
    if (isReshaped(pair)) holds.push(...(await reshapingHolds(session, pair)));
  }
  const orphans = fruitless(next) - fruitless(current);
  if (pairs.some(isReshaped) && orphans > 0)
    holds.push(
      `After the change of type or key, ${counted(orphans, 'more correction or reference', 'more corrections or references')} would find nothing.`,
    );
  return holds;
}
