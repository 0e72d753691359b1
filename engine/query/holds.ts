import { isRelationship } from '../model/ontology';
import type { DamagedSnapshot, TableKind } from '../model/version';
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

/** The nodes or edges whose life ends with the snapshot. */
function endingAt(pair: TablePair, side: Side, { first, last }: DamagedSnapshot): Sql {
  const key = numbered('k', pair.identity?.length ?? 0);
  const at = (time: Sql): Sql =>
    sql`SELECT ${join([...key, time])} FROM ${keysIn(pair, side, sql`${time} BETWEEN ${timestamp(first)} AND ${timestamp(last)}`)}`;
  return sql`SELECT ${join(key)} FROM (${at(sql`_valid_to`)} EXCEPT ${at(sql`_valid_from`)})`;
}

/** How many the snapshot newly ends, anywhere in history, or leaves with no history at all. */
function victimsOf(session: Session, pair: TablePair, after: OpenTable, snapshot: DamagedSnapshot): Promise<number> {
  if (!pair.before || !pair.identity) {
    const alone = { ...pair, identity: after.columns.identity.map((column) => ({ after: column })) };
    return count(session, sql`(SELECT DISTINCT * FROM (${endingAt(alone, 'after', snapshot)}))`);
  }
  const key = join(numbered('k', pair.identity.length));
  const wasListed = sql`_valid_from <= ${timestamp(snapshot.last)} AND coalesce(_valid_to > ${timestamp(snapshot.first)}, TRUE)`;
  return count(
    session,
    sql`((${endingAt(pair, 'after', snapshot)} EXCEPT ${endingAt(pair, 'before', snapshot)})
      UNION (SELECT ${key} FROM ${keysIn(pair, 'before', wasListed)} EXCEPT SELECT ${key} FROM ${keysIn(pair, 'after', TRUE)}))`,
  );
}

/** A `one` edge goes only with its node, and so needs no word of its own. */
function livesBy({ owner, feeds }: OpenTable, kind: TableKind, { entity, mapping }: DamagedSnapshot): boolean {
  if (kind === 'nodes') return owner.name === entity;
  return isRelationship(owner) && owner.cardinality === 'many' && feeds.some((feed) => feed.mapping === mapping);
}

/** What a snapshot lacks may be in one of its unreadable rows. What `current` shows has been approved already. */
export async function damageHolds(
  session: Session,
  current: GraphVersion | undefined,
  next: GraphVersion,
): Promise<string[]> {
  const holds: string[] = [];
  for (const pair of pairTables(current, next)) {
    const { kind, name, before, after } = pair;
    if (!after || before?.tableId === after.tableId) continue;
    for (const snapshot of next.manifest.damagedSnapshots.filter((one) => livesBy(after, kind, one))) {
      const victims = await victimsOf(session, pair, after, snapshot);
      if (victims)
        holds.push(
          `${snapshot.file} has ${counted(snapshot.unreadableRows, 'unreadable row')}, and would end ${counted(victims, `${name} ${kind === 'nodes' ? 'node' : 'relationship'}`)}.`,
        );
    }
  }
  return holds;
}

async function endingHolds(session: Session, pair: TablePair, present: string): Promise<string[]> {
  const { name, before, after, identity } = pair;
  // A changed key ends nobody: `reshapingHolds` judges it.
  if (!before || before.tableId === after?.tableId || (after && !identity)) return [];
  // Nodes may be ended from today, or from a date that is still to come.
  for (const isCurrent of [isValidAt(present), sql`_valid_to IS NULL`]) {
    const total = await count(session, sql`${before.rows} WHERE ${isCurrent}`);
    const ending = after ? await count(session, endedNodes(pair, isCurrent)) : total;
    if (ending > MOST_ENDED_ANYWAY && ending > total * MOST_ENDED_SHARE)
      return [`It would end ${formatCount(ending)} of the ${formatCount(total)} current ${name} nodes.`];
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
  holds.push(...(await damageHolds(session, current, next)));
  if (!current) return holds;

  const present = presentOf([current, next]);
  for (const pair of pairs) {
    if (pair.kind === 'nodes') holds.push(...(await endingHolds(session, pair, present)));
    if (isReshaped(pair)) holds.push(...(await reshapingHolds(session, pair)));
  }
  const orphans = fruitless(next) - fruitless(current);
  if (pairs.some(isReshaped) && orphans > 0)
    holds.push(
      `After the change of type or key, ${counted(orphans, 'more correction or reference', 'more corrections or references')} would find nothing.`,
    );
  return holds;
}
