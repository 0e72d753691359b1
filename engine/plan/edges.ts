import { type Entity, mustFind, type Relationship } from '../model/ontology';
import { NO_ORIGINS, nullOf } from '../sql/dialect';
import { edgeColumns } from '../sql/graph-tables';
import { aliased, all, isAmong, join, known, not, numbered, type Sql, sql, TRUE } from '../sql/sql';
import { type Table, view } from '../sql/step';
import { adds, editsGraph } from './aims';
import type { Cast } from './cast';
import { type EdgeSetting, endTopic, pairTopic } from './edge-topics';
import { type Anchors, ownAnchors } from './edits';
import { type Gathered, gather, type Hit } from './gather';
import { type Bound, recordedLives, recordsCanEnd, withinLives } from './lives';
import { mayMiss } from './match';
import type { Lifetimes } from './nodes';
import { emptyTable, type PlannedTable, publishVersions } from './publish';
import { edgesOf } from './record-links';
import { buildTimeline } from './timeline';

export interface EdgePlan extends PlannedTable {
  hits: Hit[];
}

export interface Ends {
  lifetimesOf(entity: Entity): Lifetimes | undefined;
  missesOf(entity: Entity): Table | undefined;
  /** True when `lifetimesOf` knows only some of the nodes that references may find. */
  isPartial: boolean;
}

interface Versions {
  versions: Table;
  /** One row with `count` each. */
  disagreements: Table[];
  gathered: Gathered;
}

function manyEdges(setting: EdgeSetting): Versions {
  const topic = pairTopic(setting);
  const gathered = gather(topic, ownAnchors(topic));
  const { versions, disagreements } = buildTimeline(gathered);
  const bounds = recordsCanEnd(gathered) ? [{ lives: recordedLives(gathered), key: gathered.shape.identity }] : [];
  return {
    versions: withinLives(versions, topic.identityCount, topic.properties.length, bounds),
    disagreements: [disagreements],
    gathered,
  };
}

function oneEdges(setting: EdgeSetting, startRecords: Table | undefined): Versions {
  const { from, to, identity, values } = setting.columns;
  const anchorsFor = (left: Table): Anchors => ({
    rows: startRecords ? [left, startRecords] : [left],
    keyCount: from.length,
  });
  const ends = gather(endTopic(setting), anchorsFor);
  const endTimeline = buildTimeline(ends);
  const end = numbered('v', to.length);
  const lives =
    view(sql`SELECT ${join(aliased([...numbered('k', from.length), ...end], 'k'))}, valid_from AS born, valid_to AS died, origin
    FROM ${endTimeline.versions} WHERE ${known(end[0] as Sql)}`);
  const key = numbered('k', identity.length);

  const pairs = gather(pairTopic(setting), () => anchorsFor(ends.corrected?.left as Table));
  if (pairs.shape.values.length === 0) {
    const unknown = aliased(
      values.map(({ property }) => nullOf(property.type)),
      'v',
    );
    const versions = view(
      sql`SELECT ${join([...key, ...unknown])}, born AS valid_from, died AS valid_to, origin, ${NO_ORIGINS} AS origins FROM ${lives}`,
    );
    return { versions, disagreements: [endTimeline.disagreements], gathered: ends };
  }
  const pairTimeline = buildTimeline(pairs);
  const bounded = withinLives(pairTimeline.versions, key.length, values.length, [{ lives, key }]);
  const versions = ends.isOneMoment
    ? view({
        test: endTimeline.isUnique,
        shortcut: sql`SELECT * FROM ${pairTimeline.versions}`,
        otherwise: sql`SELECT * FROM ${bounded}`,
      })
    : bounded;
  return { versions, disagreements: [endTimeline.disagreements, pairTimeline.disagreements], gathered: ends };
}

/** An edge exists only while both ends are alive. Where an end is born in time and never dies, it only has to exist. */
function whileEndsLive(versions: Table, { relationship, columns, cast }: EdgeSetting, ends: Ends): Table {
  const edges = cast.parts
    .filter((records) => records.effect !== 'delete')
    .flatMap((records) =>
      edgesOf(records, cast.ontology)
        .filter((edge) => edge.relationship === relationship)
        .map((edge) => ({ records, edge })),
    );
  const identity = numbered('k', columns.identity.length);
  const bounds: Bound[] = [];
  const exists = (['from', 'to'] as const).map((side) => {
    const entity = mustFind(cast.ontology.entities, relationship[side]);
    const key = identity.slice(side === 'from' ? 0 : columns.from.length).slice(0, columns[side].length);
    const references = edges.filter(({ edge }) => !edge[side].givesLife);
    const lifetimes = ends.isPartial && references.length ? undefined : ends.lifetimesOf(entity);
    const isBornLate = ({ records }: (typeof edges)[number]): boolean =>
      !adds(records) || records.extent.first < (lifetimes?.lastBirth ?? '');
    if (lifetimes && (lifetimes.canEnd || references.some(isBornLate))) {
      bounds.push({ lives: lifetimes.lives, key });
      return TRUE;
    }
    const misses = references.some(({ records, edge }) => mayMiss(edge[side], records)) && ends.missesOf(entity);
    return misses ? not(isAmong(key, misses)) : TRUE;
  });
  const existing = all(exists) === TRUE ? versions : view(sql`SELECT * FROM ${versions} WHERE ${all(exists)}`);
  return withinLives(existing, identity.length, columns.values.length, bounds);
}

export function planEdges(relationship: Relationship, cast: Cast, ends: Ends): EdgePlan {
  const columns = edgeColumns(relationship, cast.ontology);
  const isFed = cast.parts.some(
    (records) =>
      (adds(records) || editsGraph(records)) &&
      edgesOf(records, cast.ontology).some((edge) => edge.relationship === relationship),
  );
  if (!isFed) return { ...emptyTable(relationship.name, columns), hits: [] };
  const start = mustFind(cast.ontology.entities, relationship.from);
  const setting = { relationship, start, columns, cast };
  const { versions, disagreements, gathered } =
    relationship.cardinality === 'many' ? manyEdges(setting) : oneEdges(setting, ends.lifetimesOf(start)?.anchors);
  return {
    name: relationship.name,
    table: publishVersions(columns, whileEndsLive(versions, setting, ends)),
    feeds: gathered.feeds,
    disagreements: view(
      sql`SELECT ${join(
        disagreements.map((one) => sql`(SELECT count FROM ${one})`),
        sql` + `,
      )} AS count`,
    ),
    hits: gathered.hits,
  };
}
