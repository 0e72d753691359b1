// Conception and termination events overrule what the records say about a node's life.
import { earliestKnown } from '../sql/dialect';
import { equalPairs, FALSE, isAmong, join, literal, not, qualified, type Sql, sql } from '../sql/sql';
import { type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Gathered } from './gather';
import { uniteSpans } from './lives';
import { HOLDS, NO_TIME, statementColumns, unsaid } from './statements';

export interface LifeEvents {
  isConception: boolean;
  gathered: Gathered;
}

/** The keys whose conceptions were all deleted. */
function neverConceived(identity: readonly Sql[], events: readonly LifeEvents[]): Sql {
  const conceptions = events.filter(({ isConception }) => isConception).map(({ gathered }) => gathered);
  const keysOf = (tables: Sql[]): Sql =>
    view(unionAll(tables.map((rows) => sql`SELECT ${join(identity)} FROM ${rows}`)));
  const delivered = conceptions.flatMap(({ corrected }) => corrected?.delivered ?? []);
  if (delivered.length === 0) return FALSE;
  const left = keysOf(conceptions.map(({ rows }) => rows));
  return isAmong(identity, table(sql`SELECT * FROM ${keysOf(delivered)} WHERE ${not(isAmong(identity, left))}`));
}

export function overruledByEvents(nodes: Gathered, recorded: Table, events: readonly LifeEvents[]): Table {
  const { identity } = nodes.shape;
  const key = join(identity);
  const lives = table(sql`SELECT * FROM ${recorded}`);
  const held = table(sql`SELECT ${key}, min(origin) AS origin FROM ${nodes.rows} WHERE hold > 0 GROUP BY ${key}`);
  const instants = unionAll(
    events.map(
      ({ isConception, gathered }) =>
        sql`SELECT ${key}, "at", ${literal(isConception)} AS starts FROM ${gathered.rows}`,
    ),
  );
  const window = sql`(PARTITION BY ${key} ORDER BY "at")`;
  // A conception and a termination at one instant cancel out.
  const marks = table(sql`SELECT *, lead("at") OVER ${window} AS next, lag("at") OVER ${window} IS NULL AS is_first
    FROM (SELECT ${key}, "at", bool_or(i.starts) AS starts FROM (${instants}) i GROUP BY ${key}, "at" HAVING bool_or(i.starts) = bool_and(i.starts))
    JOIN ${held} USING (${key})`);

  const ownKey = join(qualified(sql`m`, identity));
  const sameNode = equalPairs(qualified(sql`m`, identity), qualified(sql`l`, identity));
  const nextEnd = sql`(SELECT min(l.died) FROM ${lives} l WHERE ${sameNode} AND l.died > m."at")`;
  const spans = unionAll([
    sql`SELECT ${key}, "at" AS born, ${earliestKnown([sql`next`, nextEnd])} AS died, origin FROM ${marks} m WHERE starts`,
    sql`SELECT ${ownKey}, CASE WHEN starts THEN greatest(born, "at") ELSE born END,
        ${earliestKnown([sql`died`, sql`CASE WHEN starts THEN next ELSE "at" END`])}, l.origin
      FROM ${marks} m JOIN ${lives} l ON ${sameNode} WHERE starts OR is_first`,
  ]);
  const untouched = not(isAmong(identity, marks));
  return view(sql`SELECT * FROM (${unionAll([sql`SELECT * FROM ${lives} WHERE ${untouched}`, uniteSpans(identity, spans)])})
    WHERE ${not(neverConceived(identity, events))}`);
}

/** A node that is conceived before its first record starts with every value unknown. */
export function withUnknownStart(nodes: Gathered, lives: Table): Gathered {
  const { shape, rows } = nodes;
  const key = join(shape.identity);
  const columns = statementColumns(shape, {
    cellsOf: (column) => [unsaid(column)[0], sql`first_origin`],
    at: sql`first_born`,
    held_until: NO_TIME,
    said_until: NO_TIME,
    hold: sql`${HOLDS.NONE}`,
    delivery: sql`first_delivery`,
    origin: sql`first_origin`,
    disagrees: FALSE,
  });
  const starts = table(sql`SELECT ${columns}
    FROM (SELECT ${key}, min("at") AS first_at, min(delivery) AS first_delivery, min(origin) AS first_origin FROM ${rows} GROUP BY ${key})
    JOIN (SELECT ${key}, min(born) AS first_born FROM ${lives} GROUP BY ${key}) USING (${key}) WHERE first_born < first_at`);
  const both = view(unionAll([rows, starts].map((part) => sql`SELECT * FROM ${part}`)));
  return { ...nodes, rows: both, isOneMoment: false, sole: undefined, repeated: undefined };
}
