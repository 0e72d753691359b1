import { compareText, distinctBy } from '../model/collections';
import type { Entity } from '../model/ontology';
import { mustFind, type Ontology, otherProperties } from '../model/ontology';
import type { Rule } from '../model/rules';
import { nodeColumns } from '../sql/graph-tables';
import { isAmong, not, sql } from '../sql/sql';
import { stored, type Table, table } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Cast } from './cast';
import { ownAnchors } from './edits';
import { type Gathered, gather, type Hit } from './gather';
import { type LifeEvents, overruledByEvents, withUnknownStart } from './life-events';
import { recordedLives, recordsCanEnd, withinLives } from './lives';
import type { LookupTable } from './lookup-joins';
import { nodeTopic } from './node-topic';
import { emptyTable, type PlannedTable, publishVersions } from './publish';
import { subjectOf } from './record-nodes';
import { applyRules, mergeEqualVersions, type Ruled } from './rules';
import { HOLDS } from './statements';
import { streamsOf } from './streams';
import { buildTimeline } from './timeline';

/** What edges need to know about the nodes at one of their ends. */
export interface Lifetimes {
  lives: Table;
  /** False when each node is alive for good from its first record. */
  canEnd: boolean;
  /** No node is born after this. */
  lastBirth: string;
  /** The records that edits of `one` edges may find. */
  anchors?: Table;
}

export interface NodePlan extends PlannedTable {
  lifetimes?: Lifetimes;
  hits: Hit[];
  /** One row with `churns`, where the nodes come from snapshots. */
  churn?: Table;
  misfits?: Ruled['misfits'];
}

/** What becomes of the nodes' versions once they are built. */
export interface Outcome {
  published: Ontology;
  rules: Rule[];
  lookups: LookupTable[];
}

/** So few ends say nothing about the dates. */
const LEAST_TELLING_ENDS = 4;

/** Whether most records are missing from the next snapshot, as they are when the date column is the wrong one. */
function churnOf(gathered: Gathered, recorded: Table): Table | undefined {
  const dates = streamsOf(gathered).flatMap(
    ({ speakers, snapshots }) => (speakers[0]?.hold === HOLDS.OWN && snapshots?.dates) || [],
  );
  const once = distinctBy(dates, ({ text }) => text);
  if (once.length === 0) return undefined;
  const followed = unionAll(once.map((one) => sql`SELECT size FROM ${one} WHERE next IS NOT NULL`));
  return stored(sql`SELECT count(died) >= ${LEAST_TELLING_ENDS} AND count(died) * 2 > (SELECT coalesce(sum(size), 0) FROM (${followed})) AS churns
    FROM ${recorded}`);
}

/** An edit's row has found something only if what the row is about has. */
function isAboutNode({ records, part }: Hit): boolean {
  const { node, others } = subjectOf(records);
  return (
    part === node && (records.effect !== 'edit' || others.length > 0 || records.feed.mapping.relations.length === 0)
  );
}

interface Living extends Omit<NodePlan, 'name' | 'table'> {
  versions: Table;
  /** Whether each node has one version. */
  isFlat: boolean;
}

/** Undefined when no record speaks about the entity. */
export function livingVersions(entity: Entity, cast: Cast, lifeEvents: readonly LifeEvents[]): Living | undefined {
  const topic = nodeTopic(entity, cast);
  if (topic.adders.length === 0) return undefined;
  const gathered = gather(topic, ownAnchors(topic));
  const { identity } = gathered.shape;

  const erased = cast.erased.get(entity);
  const recorded = table(sql`SELECT * FROM ${recordedLives(gathered)}`);
  const overruled = lifeEvents.length
    ? table(sql`SELECT * FROM ${overruledByEvents(gathered, recorded, lifeEvents)}`)
    : recorded;
  const lives = erased ? table(sql`SELECT * FROM ${overruled} WHERE ${not(isAmong(identity, erased))}`) : overruled;
  const canEnd = recordsCanEnd(gathered) || lives !== recorded;

  const needsLives = canEnd || (!gathered.isOneMoment && topic.adders.some(({ hold }) => hold === HOLDS.NONE));
  const statements = lifeEvents.some(({ isConception }) => isConception) ? withUnknownStart(gathered, lives) : gathered;
  const { versions, disagreements } = buildTimeline(statements, { keepsHeldOnly: !needsLives });
  const alive = withinLives(
    versions,
    identity.length,
    topic.properties.length,
    needsLives ? [{ lives, key: identity }] : [],
  );
  const births = topic.adders.filter(({ hold }) => hold !== HOLDS.NONE).map(({ records }) => records.extent.last);
  return {
    versions: alive,
    isFlat: gathered.isOneMoment && !needsLives,
    feeds: gathered.feeds,
    disagreements,
    lifetimes: { lives, canEnd, lastBirth: births.sort(compareText).at(-1) ?? '', anchors: gathered.corrected?.left },
    hits: gathered.hits.filter(isAboutNode),
    churn: recordsCanEnd(gathered) ? churnOf(gathered, recorded) : undefined,
  };
}

export function planNodes(
  entity: Entity,
  cast: Cast,
  lifeEvents: readonly LifeEvents[],
  { published, lookups, ...outcome }: Outcome,
): NodePlan {
  const { name } = entity;
  const columns = nodeColumns(mustFind(published.entities, name));
  const living = livingVersions(entity, cast, lifeEvents);
  if (!living) return { ...emptyTable(name, columns), hits: [] };
  const rules = outcome.rules.filter((rule) => rule.entity === name);
  const { versions, misfits } = applyRules(entity, living.versions, rules, lookups);
  const isSplit = rules.some((rule) => rule.kind !== 'compute' && !mustFind(lookups, rule.lookup).isStatic);
  const mayRepeat =
    isSplit || (!living.isFlat && (rules.length > 0 || otherProperties(entity).length > columns.values.length));
  const merged = mayRepeat ? mergeEqualVersions(versions, columns.identity.length, columns.values.length) : versions;
  return { ...living, name, misfits, table: publishVersions(columns, merged) };
}
