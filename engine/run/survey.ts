import { inChunks } from '../model/collections';
import { isErasureList } from '../model/mapping';
import type { Ontology } from '../model/ontology';
import { namesOf } from '../model/ontology';
import type { Spelling } from '../plan/conventions';
import { decideSpellings, type Finding } from '../plan/conventions';
import { entityNamesQuery, isNewestList } from '../plan/erasure';
import type { Expanded } from '../plan/expand';
import { type Extent, evidentExtent, extentQuery, type MeasuredRecords } from '../plan/extent';
import type { Feed } from '../plan/feeds';
import { type MeasuredFeed, readFeed, type Surveys } from '../plan/load';
import { planLookups } from '../plan/lookups';
import { type Glance, glanceQuery, type Proof, proofQuery, surveyedColumns } from '../plan/survey';
import { sql } from '../sql/sql';
import { COLUMNS_PER_QUERY } from '../sql/staged';
import type { Session } from './session';

/** Finds how a feed spells its values. Refuses, with a question, where the cells leave it open. */
export async function findSpellings(session: Session, feed: Feed, ontology: Ontology): Promise<Spelling[]> {
  const columns = surveyedColumns(feed, ontology);
  if (columns.length === 0) return [];
  const glances: Glance[] = [];
  for (const part of inChunks(columns, COLUMNS_PER_QUERY))
    glances.push(...(await session.value<Glance[]>(sql`SELECT glances FROM ${glanceQuery(feed, part)}`)));
  const findings = columns.map((column, index): Finding => {
    const glance = glances[index] as Glance;
    const provesPoint = column.family === 'number' && glance.isPlain && glance.mark === '.';
    return { ...column, ...glance, proofs: provesPoint ? [{ reading: 'first', examples: [] }] : [] };
  });

  const { dateOrder, decimal } = feed.source.settings;
  for (const family of ['date', 'number'] as const) {
    if (family === 'date' ? dateOrder : decimal) continue;
    for (const open of inChunks(
      findings.filter((finding) => finding.family === family && !finding.isPlain),
      COLUMNS_PER_QUERY,
    )) {
      const proofs = await session.rows<Proof>(sql`FROM ${proofQuery(feed, open, family)}`);
      for (const proof of proofs) open[proof.position]?.proofs.push(proof);
    }
  }
  return decideSpellings(feed, findings);
}

async function measureFeed(session: Session, feed: Feed, ontology: Ontology): Promise<MeasuredFeed> {
  const read = readFeed(feed, ontology, await findSpellings(session, feed, ontology));
  const parts: MeasuredRecords[] = [];
  for (const part of read.parts) {
    const extent = evidentExtent(part) ?? (await session.row<Extent>(sql`FROM ${extentQuery(part)}`));
    parts.push({ ...part, extent, isWhole: true });
  }
  return { ...read, parts };
}

/** Looks at each file by itself, for what the plan depends on. `onFeed` is called as each starts. */
export async function surveyFeeds(
  session: Session,
  project: Expanded,
  all: readonly Feed[],
  onFeed?: (feed: Feed) => void,
): Promise<Surveys> {
  const { ontology } = project;
  const surveys: Surveys = { project, lookups: [], feeds: [], erasureLists: [], outdatedLists: [] };
  // Lookups go first, since the other mappings' formulas read them.
  const members = new Set([...project.lookups.values()].flatMap((lookup) => lookup.members));
  for (const feed of all.filter(({ mapping }) => members.has(mapping))) {
    onFeed?.(feed);
    surveys.feeds.push(await measureFeed(session, feed, ontology));
  }
  surveys.lookups = planLookups(
    project,
    surveys.feeds.flatMap(({ parts }) => parts),
  );
  const feeds = all
    .filter(({ mapping }) => !members.has(mapping))
    .map((feed) => ({ ...feed, lookups: surveys.lookups }));
  for (const feed of feeds) {
    onFeed?.(feed);
    if (!isErasureList(feed.mapping)) surveys.feeds.push(await measureFeed(session, feed, ontology));
    else if (!isNewestList(feed, feeds)) surveys.outdatedLists.push(feed);
    else {
      const names = await session.rows<{ name: string }>(sql`FROM ${entityNamesQuery(feed)}`);
      surveys.erasureLists.push({ feed, entityNames: namesOf(names) });
    }
  }
  return surveys;
}
