import { feedsGraph, isErasureList } from '../model/mapping';
import type { Ontology } from '../model/ontology';
import { namesOf } from '../model/ontology';
import { hasParts } from '../model/vault';
import { entityNamesQuery, isNewestList, planErasure } from '../plan/erasure';
import type { Expanded } from '../plan/expand';
import { type Extent, evidentExtent, extentQuery, type MeasuredRecords } from '../plan/extent';
import type { Feed } from '../plan/feeds';
import { type MeasuredFeed, readFeed, type Surveys } from '../plan/load';
import { planLookups } from '../plan/lookups';
import { asTextFeed } from '../plan/vault-feeds';
import { sql } from '../sql/sql';
import type { Session } from './session';
import { findSpellings, withEarlySpellings } from './spellings';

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
  const surveys: Surveys = { project, lookups: [], feeds: [], vaultFeeds: [], erasureLists: [], outdatedLists: [] };
  // Lookups go first, since the other mappings' formulas read them.
  const members = new Set([...project.lookups.values()].flatMap((lookup) => lookup.members));
  surveys.feeds = await session.each(
    all.filter(({ mapping }) => members.has(mapping)),
    async (feed) => {
      onFeed?.(feed);
      return measureFeed(session, await withEarlySpellings(session, feed), ontology);
    },
  );
  surveys.lookups = planLookups(
    project,
    surveys.feeds.flatMap(({ parts }) => parts),
  );
  const feeds = await session.each(
    all.filter(({ mapping }) => !members.has(mapping)),
    (feed) => withEarlySpellings(session, { ...feed, lookups: surveys.lookups }),
  );
  const measured = await session.each(feeds, async (feed) => {
    onFeed?.(feed);
    return feedsGraph(feed.mapping) && !isErasureList(feed.mapping) ? measureFeed(session, feed, ontology) : [];
  });
  surveys.feeds.push(...measured.flat());
  for (const feed of feeds.filter(({ mapping }) => feedsGraph(mapping) && isErasureList(mapping))) {
    if (!isNewestList(feed, feeds)) surveys.outdatedLists.push(feed);
    else {
      const names = await session.rows<{ name: string }>(sql`FROM ${entityNamesQuery(feed)}`);
      surveys.erasureLists.push({ feed, entityNames: namesOf(names) });
    }
  }
  const erased = [...planErasure(surveys.erasureLists, ontology).erased.keys()];
  surveys.vaultFeeds = await session.each(
    all.filter(({ mapping }) => hasParts(mapping.vault)),
    async (feed) => {
      const textFeed = asTextFeed({ ...feed, lookups: surveys.lookups }, ontology, erased);
      return { ...(await measureFeed(session, ...textFeed)), feed };
    },
  );
  return surveys;
}
