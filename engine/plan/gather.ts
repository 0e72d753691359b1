// The step "correct": a topic's statements from all batches, as the corrections leave them.
import { distinct } from '../model/collections';
import type { TracedFeed } from '../model/version';
import { quotient } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import { aliased, isAmong, join, not, type Sql, sql } from '../sql/sql';
import { type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { asChangesOnly, type Changes } from './changes';
import { batchOf } from './deliveries';
import { type Anchors, anchoredEdits } from './edits';
import { isInstant, type MeasuredRecords, spanOver } from './extent';
import { labelOf } from './feeds';
import { applyRemovals } from './removals';
import { type Speaker, shapeFor } from './statements';
import { type Forum, inFull, type Stream, streamsOf } from './streams';
import type { Topic } from './topic';

/** The rows of a correction that found what they were aimed at. */
export interface Hit {
  records: MeasuredRecords;
  part: object;
  rows: Sql;
}

export interface Gathered extends Forum {
  rows: Table;
  /** What `origin` numbers. */
  feeds: TracedFeed[];
  /** Whether all statements have one date and one delivery, and last for good. */
  isOneMoment: boolean;
  /** Set when one speaker says it all. */
  sole?: Speaker;
  /** Set when one stream of changes says it all: the only identities that may have several statements. */
  repeated?: Table;
  /** Where there are corrections: the statements about their owners, before and after the removals. */
  corrected?: { delivered: Table; left: Table };
  /** The undated deletes that end a life. */
  ends?: Table;
  hits: Hit[];
}

/** Each stream's speakers of one batch are neighbours, and later ones have higher numbers. */
function openForum(topic: Topic): Forum & { speakers: Speaker[] } {
  const { adders, removers, editors } = topic;
  const batches = [...Map.groupBy(adders, ({ records }) => batchOf(records)).values()];
  const inOrder = batches.flatMap((batch) => [...Map.groupBy(batch, ({ part }) => part).values()].flat());
  const speakers = [...inOrder, ...removers, ...editors];
  const numbers = new Map(speakers.map((speaker, number) => [speaker, number]));
  const shape = shapeFor(topic.identityCount, topic.properties, speakers);
  const values = shape.values.map((value) => ({ ...value, isAlwaysSaid: value.isAlwaysSaid && !removers.length }));
  return { ...topic, speakers, shape: { ...shape, values }, numberOf: (speaker) => numbers.get(speaker) as number };
}

const propertiesOf = ({ speakers }: Stream): Set<unknown> =>
  new Set(speakers.flatMap(({ says }) => says.map(({ property }) => property)));

/** The owners about which a stream of changes and another stream speak the same properties. */
function sharedOwners(owner: readonly Sql[], streams: readonly (Stream & { changes?: Changes; lean: Sql })[]): Sql[] {
  const spoken = streams.map((stream) => ({ ...stream, properties: propertiesOf(stream) }));
  const rivals = spoken.filter((stream) =>
    spoken.some(
      (other) =>
        other !== stream &&
        (stream.changes || other.changes) &&
        [...stream.properties].some((one) => other.properties.has(one)),
    ),
  );
  const owners = rivals.map(({ lean }) => sql`SELECT DISTINCT ${join(owner)} FROM (${lean})`);
  return rivals.length ? [sql`SELECT * FROM (${unionAll(owners)}) GROUP BY ${join(owner)} HAVING count(*) > 1`] : [];
}

export const ownersNamedBy = (speakers: readonly Speaker[], ownerCount: number): Sql[] =>
  speakers.map(
    ({ identity, table: rows, where }) =>
      sql`SELECT ${join(aliased(identity.slice(0, ownerCount), 'k'))} FROM ${rows} WHERE ${where}`,
  );

export function hitsOf({ numberOf }: Forum, speakers: readonly Speaker[], origins: readonly Sql[]): Hit[] {
  if (origins.length === 0) return [];
  const found = table(unionAll(origins));
  return speakers.map((speaker) => ({
    records: speaker.records,
    part: speaker.part,
    rows: sql`SELECT origin % ${ROWS_PER_FEED} FROM ${found} WHERE ${quotient(sql`origin`, ROWS_PER_FEED)} = ${numberOf(speaker)}`,
  }));
}

function isOneMoment({ adders, removers, editors }: Topic): boolean {
  const parts = adders.map(({ records }) => records);
  return (
    removers.length + editors.length === 0 &&
    distinct(parts.map(batchOf)).length === 1 &&
    isInstant(spanOver(parts.map(({ extent }) => extent))) &&
    parts.every(({ stamp, until }) => !stamp && !until)
  );
}

/** `topic` has at least one adder. `anchorsFor` says what its edits find; without it they are left to the caller. */
export function gather(topic: Topic, anchorsFor?: (left: Table) => Anchors): Gathered {
  const { speakers, ...forum } = openForum(topic);
  const { shape, removers, editors, ownerCount } = forum;
  const owner = shape.identity.slice(0, ownerCount);
  const streams = streamsOf(forum).map((stream) => {
    const [full, changes] = [inFull(forum, stream), asChangesOnly(forum, stream)];
    return { ...stream, full, changes, lean: changes?.rows ?? full };
  });
  const lean = view(unionAll(streams.map((stream) => stream.lean)));
  const gathered = {
    ...forum,
    feeds: speakers.map(({ records, says, traced = says }) => ({
      ...labelOf(records.feed),
      columns: Object.fromEntries(traced.map(({ property, column }) => [property.name, column])),
    })),
    isOneMoment: isOneMoment(topic),
  };
  const disturbing = [...ownersNamedBy([...removers, ...editors], ownerCount), ...sharedOwners(owner, streams)];
  if (disturbing.length === 0)
    return {
      ...gathered,
      rows: lean,
      hits: [],
      sole: speakers.length === 1 ? speakers[0] : undefined,
      repeated: streams.length === 1 ? streams[0]?.changes?.repeated : undefined,
    };

  // Only the owners that something else touches need every statement, and the work of correcting.
  const isDisturbed = isAmong(owner, table(sql`SELECT DISTINCT * FROM (${unionAll(disturbing)})`));
  const delivered = table(sql`SELECT * FROM (${unionAll(streams.map(({ full }) => full))}) WHERE ${isDisturbed}`);
  const { rows: left, ends, hits } = applyRemovals(forum, delivered);
  const edits = editors.length && anchorsFor ? [anchoredEdits(forum, anchorsFor(left))] : [];
  const quiet = sql`SELECT * FROM ${lean} WHERE ${not(isDisturbed)}`;
  return {
    ...gathered,
    rows: view(unionAll([quiet, ...[left, ...edits].map((rows) => sql`SELECT * FROM ${rows}`)])),
    corrected: { delivered, left },
    ends,
    hits: [
      ...hitsOf(forum, removers, hits),
      ...hitsOf(
        forum,
        editors,
        edits.map((rows) => sql`SELECT origin FROM ${rows}`),
      ),
    ],
  };
}
