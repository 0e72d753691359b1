import { distinct } from '../model/collections';
import { type EventType, mustFind } from '../model/ontology';
import { lastKnownBy } from '../sql/dialect';
import { eventColumns } from '../sql/graph-tables';
import { all, any, equalPairs, isAmong, join, not, qualified, type Sql, sql } from '../sql/sql';
import { type Table, table, view } from '../sql/step';
import { adds, aimsOf, sayingOf } from './aims';
import { type Cast, ownershipOf } from './cast';
import { batchOf } from './deliveries';
import type { MeasuredRecords } from './extent';
import { type Gathered, gather, type Hit, hitsOf } from './gather';
import { emptyTable, type PlannedTable, publishEvents } from './publish';
import { eventsOf, type RecordEvent } from './record-links';
import { withLookups } from './record-nodes';
import { HOLDS, NO_TIME, type Speaker, statementColumns } from './statements';
import { allSpoken, batchOfOrigin } from './streams';
import { asVersions } from './timeline';
import type { Remover, Topic } from './topic';

export interface EventPlan extends PlannedTable {
  gathered?: Gathered;
  hits: Hit[];
}

function eventSpeaker(records: MeasuredRecords, { mapped, subject, cells }: RecordEvent): Speaker {
  // A delete with a cell that cannot be read would otherwise match the events in which it is blank.
  const isReadable = records.effect === 'delete' ? not(any(cells.map(({ isBad }) => isBad))) : all([]);
  return {
    records,
    table: withLookups(records, [subject]),
    part: mapped,
    identity: subject.key,
    says: cells.map(sayingOf(records)),
    where: all([subject.isIdentified, isReadable]),
    hold: HOLDS.NONE,
    expires: false,
  };
}

function eventTopic(event: EventType, cast: Cast): Topic {
  const speakersIn = (records: MeasuredRecords): Speaker[] =>
    eventsOf(records, cast.ontology).flatMap((mapped) =>
      mapped.event === event ? [eventSpeaker(records, mapped)] : [],
    );
  const ownership = ownershipOf(mustFind(cast.ontology.entities, event.subject), cast);
  return {
    ...ownership,
    // Equal events on two dates are two events.
    comparesFrom: Number.POSITIVE_INFINITY,
    identityCount: ownership.ownerCount,
    properties: event.properties,
    adders: cast.parts.filter(adds).flatMap(speakersIn),
    removers: cast.parts
      .filter((records) => aimsOf(records).includes('events') && (records.isDated || records.effect === 'restate'))
      .flatMap(speakersIn)
      .map((speaker): Remover => ({ ...speaker, removes: speaker.records.effect === 'delete' ? 'equal' : 'all' })),
    editors: cast.parts.filter(({ effect }) => effect === 'edit').flatMap(speakersIn),
  };
}

/** Sets each edit's filled cells on the events with its subject and time. */
function edited(gathered: Gathered): { rows: Table; hits: Hit[] } {
  const { shape, editors, rows, corrected } = gathered;
  if (!corrected || editors.length === 0) return { rows, hits: [] };
  const isSameEvent = equalPairs(
    qualified(sql`e`, [...shape.identity, sql`"at"`]),
    qualified(sql`s`, [...shape.identity, sql`"at"`]),
  );
  const pairs =
    table(sql`SELECT e.*, s.origin AS target, row_number() OVER (PARTITION BY s.origin ORDER BY e.delivery, e.origin) AS place
    FROM ${allSpoken(gathered, editors)} e JOIN ${corrected.left} s ON ${isSameEvent} AND s.delivery < e.delivery`);
  const newest = shape.values.flatMap(({ value, origin }) =>
    [value, origin].map((column) => sql`${lastKnownBy(sql`p.${column}`, sql`place`)} AS ${column}`),
  );
  const columns = statementColumns(shape, {
    cellsOf: ({ value, origin }) => [sql`coalesce(e.${value}, s.${value})`, sql`coalesce(e.${origin}, s.${origin})`],
  });
  return {
    rows: view(sql`SELECT ${columns} FROM ${rows} s
      LEFT JOIN (SELECT ${join([sql`target`, ...newest])} FROM ${pairs} p GROUP BY target) e ON target = s.origin`),
    hits: hitsOf(gathered, editors, [sql`SELECT origin FROM ${pairs}`]),
  };
}

/** Equal events count as often as in the batch that has most of them. */
function withoutResends(gathered: Gathered, rows: Table): Sql {
  const { shape, adders } = gathered;
  if (distinct(adders.map(({ records }) => batchOf(records))).length === 1) return rows;
  const likeness = join([...shape.identity, sql`"at"`, ...shape.values.map(({ value }) => value)]);
  return view(sql`SELECT * FROM (
      SELECT *, row_number() OVER (PARTITION BY ${likeness}, copy ORDER BY origin) AS sending FROM (
        SELECT *, row_number() OVER (PARTITION BY ${likeness}, ${batchOfOrigin(gathered, adders)} ORDER BY origin) AS copy FROM ${rows}))
    WHERE sending = 1`);
}

/** `absent` are tables of the subjects that do not exist. */
export function planEvents(event: EventType, cast: Cast, absent: readonly Table[]): EventPlan {
  const columns = eventColumns(event, cast.ontology);
  const topic = eventTopic(event, cast);
  if (topic.adders.length === 0) return { ...emptyTable(event.name, columns, publishEvents), hits: [] };
  const gathered = gather(topic);
  const { rows, hits } = edited(gathered);
  const hasSubject = all(absent.map((keys) => not(isAmong(gathered.shape.identity, keys))));
  const events = asVersions(gathered.shape, sql`${withoutResends(gathered, rows)} WHERE ${hasSubject}`, NO_TIME);
  return {
    name: event.name,
    table: publishEvents(columns, view(events)),
    feeds: gathered.feeds,
    gathered,
    hits: [...gathered.hits, ...hits],
  };
}
