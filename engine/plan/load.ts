import { feedsGraph, type Mapping } from '../model/mapping';
import type { Ontology } from '../model/ontology';
import { corrects } from '../model/roles';
import { type Sql, sql } from '../sql/sql';
import type { Table } from '../sql/step';
import { adds, holdsFirmly } from './aims';
import type { Cast } from './cast';
import type { Spelling } from './conventions';
import { type ErasureList, planErasure } from './erasure';
import type { Expanded } from './expand';
import { type MeasuredRecords, spanOver } from './extent';
import { compareFeeds, type Feed } from './feeds';
import { type GraphPlan, planGraph } from './graph';
import type { LookupTable } from './lookup-joins';
import { matchOnProperties, missesOf } from './match';
import { applyOverrides } from './override';
import { identifyNodes, subjectOf } from './record-nodes';
import { readRecords } from './records';
import { collectRejects, feedRejects, fileRejects, type ReadFeed, type RejectTables } from './rejects';
import { applyFilter, selectedRows } from './select';
import { isSnapshot } from './snapshots';
import { timeRecords } from './timing';
import { blankKeyChecks } from './vault-feeds';

export interface MeasuredFeed extends ReadFeed {
  parts: MeasuredRecords[];
}

/** What a first look at the files has found. */
export interface Surveys {
  project: Expanded;
  lookups: LookupTable[];
  feeds: MeasuredFeed[];
  /** Read as text. */
  vaultFeeds: MeasuredFeed[];
  erasureLists: ErasureList[];
  /** Lists of deleted subjects that a newer batch replaces. */
  outdatedLists: Feed[];
}

export interface PlanOptions {
  /** The tables hold only what this mapping gives, and its references are looked up in the other feeds alone. */
  only?: Mapping;
  /** The least rows a batch from which batches are compared with each other. The graph is the same either way. */
  comparesFrom?: number;
}

/** Of one file as one mapping reads it. */
export interface FeedAccount {
  feed: Feed;
  /** How many records each row gives. */
  records: number;
  filtered: Table[];
  /** Counts of records. */
  overridden: Sql[];
  /** One row with `count` each. */
  lostSubjects: Table[];
  /** Set when the feed is a snapshot, and `entity` when its subjects live by it. */
  snapshot?: { entity?: string; first: string; last: string };
}

export interface LoadPlan extends GraphPlan, RejectTables {
  accounts: FeedAccount[];
  /** The records that the graph is made from. */
  cast: Cast;
}

/** Below this, a comparison's fixed cost outweighs the rows that it saves. */
const COMPARES_FROM = 2_000;

export function readFeed(feed: Feed, ontology: Ontology, spellings: readonly Spelling[]): ReadFeed {
  const records = readRecords(feed, ontology, spellings);
  const { parts, checks } = timeRecords(records);
  return {
    feed,
    table: records.table,
    filtered: records.filtered,
    checks,
    parts: parts.map((part) => identifyNodes(part, ontology)),
  };
}

function snapshotIn(kept: readonly MeasuredRecords[]): FeedAccount['snapshot'] {
  const parts = kept.filter((part) => isSnapshot(part) && adds(part));
  const firm = parts.find((part) => holdsFirmly(part) && subjectOf(part).givesLife);
  if (parts.length === 0) return undefined;
  return { entity: firm && subjectOf(firm).entity.name, ...spanOver(parts.map(({ extent }) => extent)) };
}

type FeedFindings = Omit<FeedAccount, 'records' | 'filtered'> & { rejects: Sql[]; filtered?: Table };

/** A file's melted columns are one account. */
const oneAccount = (melted: FeedFindings[]): FeedAccount & { rejects: Sql[][] } => ({
  ...(melted[0] as FeedFindings),
  records: melted.length,
  rejects: melted.map(({ rejects }) => rejects),
  filtered: melted.flatMap(({ filtered }) => filtered ?? []),
  overridden: melted.flatMap(({ overridden }) => overridden),
  lostSubjects: melted.flatMap(({ lostSubjects }) => lostSubjects),
});

export function planLoad(surveys: Surveys, { only, comparesFrom = COMPARES_FROM }: PlanOptions = {}): LoadPlan {
  const { project, lookups, erasureLists, outdatedLists } = surveys;
  const { ontology, published, rules = [] } = project;
  const outcome = { published, lookups, rules: rules.filter(({ enabled }) => enabled !== false) };
  const feeds = surveys.feeds.toSorted((a, b) => compareFeeds(a.feed, b.feed));
  const isOwn = ({ feed }: { feed: Feed }): boolean => !only || feed.mapping === only;
  const overrides = applyOverrides(feeds.flatMap(({ parts }) => parts).filter(({ extent }) => extent.rows > 0));
  const kept = overrides.flatMap((result) => result.kept ?? []);

  const { erased, rejectsOf } = planErasure(erasureLists, ontology);
  const castOf = (parts: readonly MeasuredRecords[]): Cast => ({ ontology, parts, erased, comparesFrom });
  const lenders = castOf(kept.filter(({ feed }) => feed.mapping !== only));
  const matched = matchOnProperties(kept, lenders);
  const cast = castOf(matched.filter(isOwn));
  const misses = new Map(ontology.entities.map((entity) => [entity, missesOf(entity, cast.parts, lenders)]));
  const graph = planGraph(cast, misses, outcome, only !== undefined);
  // What one mapping's corrections find is in the other mappings' records, and in its own.
  const searched =
    only && corrects(only) ? matched.filter((part) => isOwn(part) || part.feed.mapping.name !== only.name) : undefined;
  const { hits } = searched ? planGraph(castOf(searched), misses, outcome) : graph;

  const [keptOf, overridesOf] = [
    Map.groupBy(cast.parts, ({ feed }) => feed),
    Map.groupBy(overrides, ({ records }) => records.feed),
  ];
  const byFeed: FeedFindings[] = [
    ...feeds.filter(isOwn).map((read) => {
      const [own, replaced] = [keptOf.get(read.feed) ?? [], overridesOf.get(read.feed) ?? []];
      return {
        feed: read.feed,
        rejects: feedRejects(read, own, { cast, misses, hits }),
        filtered: read.filtered,
        overridden: replaced.flatMap(({ count }) => count ?? []),
        lostSubjects: replaced.flatMap(({ lostSubjects }) => lostSubjects ?? []),
        snapshot: snapshotIn(own),
      };
    }),
    ...surveys.vaultFeeds
      .filter(({ feed }) => !feedsGraph(feed.mapping))
      .map((read) => ({
        feed: read.feed,
        filtered: read.filtered,
        rejects: feedRejects({ ...read, checks: [...read.checks, ...blankKeyChecks(read, ontology)] }, [], {
          cast,
          misses,
          hits,
        }),
        overridden: [],
        lostSubjects: [],
      })),
    ...erasureLists.map(({ feed }) => ({
      feed,
      filtered: applyFilter(feed, selectedRows(feed)).filtered,
      rejects: [...fileRejects(feed), ...(rejectsOf.get(feed) ?? [])],
      overridden: [],
      lostSubjects: [],
    })),
    ...outdatedLists.map((feed) => {
      const { rowCount, rejectedRows } = feed.file.table;
      return { feed, rejects: [], overridden: [sql`${rowCount + rejectedRows}`], lostSubjects: [] };
    }),
  ];
  const accounts = [...Map.groupBy(byFeed, ({ feed }) => feed.mapping).values()]
    .flatMap((own) => [...Map.groupBy(own, ({ feed }) => feed.file).values()].map(oneAccount))
    .sort((a, b) => compareFeeds(a.feed, b.feed));
  return { ...graph, ...collectRejects(accounts), accounts, cast };
}
