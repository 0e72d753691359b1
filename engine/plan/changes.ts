// Successive batches mostly repeat each other. Each is compared once with the one before it, the differences are
// stored, and the timeline reads those. A new batch then costs one comparison, however long the history is.
import { sum } from '../model/collections';
import { any, equalPairs, FALSE, join, known, qualified, type Sql, sql, TRUE, timestamp, unknown } from '../sql/sql';
import { stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { batchOf } from './deliveries';
import { isInstant, overlapping, type Span, spanOver } from './extent';
import { momentsOf } from './moments';
import {
  firstOriginOf,
  HOLDS,
  NO_TIME,
  type Shape,
  type Speaker,
  shapeFor,
  spoken,
  statementColumns,
  unsaid,
} from './statements';
import { type Forum, inFull, type Stream } from './streams';

/** A stream's speakers in one batch. They are numbered one after the other. */
interface Batch extends Span {
  speakers: Speaker[];
}

/** Batches in a row that each have one date, with no other snapshot between them. */
function runsOf({ speakers, snapshots }: Stream): Batch[][] {
  const batches = [...Map.groupBy(speakers, ({ records }) => batchOf(records)).values()].map((own) => ({
    ...spanOver(own.map(({ records }) => records.extent)),
    speakers: own,
  }));
  const runs: Batch[][] = [];
  let previous: Batch | undefined;
  for (const cluster of overlapping(batches, (batch) => batch)) {
    const batch = cluster[0] as Batch;
    const isPlain =
      cluster.length === 1 && isInstant(batch) && batch.speakers.some(({ records }) => records.extent.keyedRows);
    const since = previous?.last ?? '';
    const isInterrupted = snapshots?.group.some(({ extent }) => extent.last > since && extent.first < batch.first);
    if (isPlain && previous && !isInterrupted) runs.at(-1)?.push(batch);
    else runs.push(...cluster.map((member) => [member]));
    previous = isPlain ? batch : undefined;
  }
  return runs;
}

const shapeOf = ({ identityCount, properties }: Forum, batches: readonly Batch[]): Shape =>
  shapeFor(
    identityCount,
    properties,
    batches.flatMap(({ speakers }) => speakers),
  );

/** Knows nothing of other batches, so that its steps keep their ids. */
function stateOf(shape: Shape, { speakers }: Batch): Table {
  const rows = view(unionAll(speakers.map((speaker, number) => spoken(shape, speaker, number, sql`0`))));
  return momentsOf(shape, rows, speakers.length === 1 ? speakers[0] : undefined).rows;
}

/** The batch's new and changed statements, with `is_new`, and one with no origin for each identity that it lacks. */
function differences(shape: Shape, before: Batch, batch: Batch, marksAbsence: boolean): Table {
  const [now, then] = [qualified(sql`n`, shape.identity), qualified(sql`p`, shape.identity)];
  const changes = shape.values.flatMap(({ value, origin, isAlwaysSaid }) => [
    sql`n.${value} IS DISTINCT FROM p.${value}`,
    isAlwaysSaid ? FALSE : sql`${known(sql`n.${origin}`)} <> ${known(sql`p.${origin}`)}`,
  ]);
  const isNew = unknown(then[0] as Sql);
  const columns = [
    ...shape.identity.map((part) => sql`coalesce(n.${part}, p.${part}) AS ${part}`),
    ...qualified(sql`n`, [
      ...shape.values.flatMap(({ value, origin }) => [value, origin]),
      sql`origin`,
      sql`disagrees`,
    ]),
  ];
  return stored(
    sql`SELECT ${join(columns)}, ${isNew} AS is_new
    FROM ${stateOf(shape, batch)} n ${marksAbsence ? sql`FULL` : sql`LEFT`} JOIN ${stateOf(shape, before)} p ON ${equalPairs(now, then)}
    WHERE ${any([isNew, unknown(now[0] as Sql), sql`n.disagrees`, ...changes])}`,
    columns.length,
  );
}

export interface Changes {
  rows: Sql;
  /** Set when `rows` have one statement for each identity and date: the identities that may have several. */
  repeated?: Table;
}

function asChanges(forum: Forum, { snapshots }: Stream, run: readonly Batch[]): Required<Changes> {
  const { shape, numberOf, deliveryOf } = forum;
  const { hold, expires } = (run[0] as Batch).speakers[0] as Speaker;
  const [first, ...later] = run.map((batch, index) => {
    const before = run[index - 1];
    const own = shapeOf(forum, before ? [before, batch] : [batch]);
    const rows = before ? differences(own, before, batch, snapshots !== undefined) : stateOf(own, batch);
    const speaker = batch.speakers[0] as Speaker;
    const renumbered = (origin: Sql): Sql => sql`${firstOriginOf(numberOf(speaker))} + ${origin}`;
    const has = new Set(own.values.map(({ property }) => property));
    const columns = statementColumns(shape, {
      cellsOf: (column) => (has.has(column.property) ? [column.value, renumbered(column.origin)] : unsaid(column)),
      at: timestamp(batch.first),
      held_until: NO_TIME,
      said_until: NO_TIME,
      // The statement that it changes holds on.
      hold: before && !expires ? sql`CASE WHEN is_new THEN ${hold} ELSE ${HOLDS.NONE} END` : sql`${hold}`,
      delivery: deliveryOf(speaker.records),
      origin: renumbered(sql`origin`),
    });
    return sql`SELECT ${columns} FROM ${rows}`;
  });
  const repeated = table(unionAll(later));
  const statements = unionAll([first as Sql, sql`SELECT * FROM ${repeated} WHERE ${known(sql`origin`)}`]);
  if (!snapshots) return { rows: statements, repeated };

  const key = join(shape.identity);
  const ends =
    table(sql`SELECT ${key}, "at" AS ended, lag("at") OVER (PARTITION BY ${key} ORDER BY "at") AS ended_before
    FROM ${repeated} WHERE ${expires ? TRUE : unknown(sql`origin`)}`);
  const until = sql`coalesce(ended, (SELECT next FROM ${snapshots.dates} WHERE "at" = ${timestamp((run.at(-1) as Batch).first)}))`;
  const identity = qualified(sql`s`, shape.identity);
  const rows = sql`SELECT ${statementColumns(shape, { identity, held_until: until, said_until: expires ? until : NO_TIME })}
    FROM (${statements}) s LEFT JOIN ${ends} e ON ${equalPairs(identity, qualified(sql`e`, shape.identity))}
      AND "at" < ended AND "at" >= coalesce(ended_before, "at")`;
  return { rows, repeated };
}

/**
 * The stream without the statements that only repeat the batch before, where that pays. It gives the same timeline as
 * the full stream for each identity that nothing else corrects or speaks the same properties about.
 */
export function asChangesOnly(forum: Forum, stream: Stream): Changes | undefined {
  const { speakers, snapshots } = stream;
  if (speakers.some(({ rangeKey, records }) => rangeKey || records.stamp)) return undefined;
  const pays = (run: Batch[]): boolean =>
    run.length > 1 &&
    sum(run.flatMap((batch) => batch.speakers.map(({ records }) => records.extent.rows))) >=
      forum.comparesFrom * run.length;
  const runs = Map.groupBy(runsOf(stream), pays);
  const compared = runs.get(true) ?? [];
  if (compared.length === 0) return undefined;
  const rest = (runs.get(false) ?? []).flat().flatMap((batch) => batch.speakers);
  const parts = compared.map((run) => asChanges(forum, stream, run));
  const rows = unionAll([
    ...parts.map((part) => part.rows),
    ...(rest.length ? [inFull(forum, { speakers: rest, snapshots })] : []),
  ]);
  // A snapshot whose records were all deleted or overridden ends nobody.
  if (!snapshots || snapshots.isFirm)
    return { rows, repeated: rest.length === 0 && parts.length === 1 ? parts[0]?.repeated : undefined };
  const dates = join(compared.flat().map(({ first }) => timestamp(first)));
  const test = sql`SELECT count(*) = ${compared.flat().length} FROM ${snapshots.dates} WHERE size > 0 AND "at" IN (${dates})`;
  return { rows: sql`SELECT * FROM ${view({ test, shortcut: rows, otherwise: inFull(forum, stream) })}` };
}
