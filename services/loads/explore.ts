import { z } from 'zod';
import { endOfDay } from '../../engine/model/export';
import { named, type Property } from '../../engine/model/ontology';
import { NEIGHBOURS_PER_PAGE, PAGE_SIZE, windowOfPage } from '../../engine/model/paging';
import { countAt } from '../../engine/query/counts';
import { type GraphAt, type Neighbours, type NodeState, neighboursBy } from '../../engine/query/graph';
import { nodeNeighbours, nodePage } from '../../engine/query/node-page';
import type { TimelineEntry } from '../../engine/query/node-timeline';
import { sortedCopiesOf, withSortedCopies } from '../../engine/query/sorted-copies';
import { presentOf } from '../../engine/query/version';
import { storedAmong } from '../../engine/run/store';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import { askForSortedCopies } from './sort-job';
import { currentVersion, findVersion, openVersion, stateOf, type VersionState } from './versions';

/** Which graph to look at. The default is the current version, at present. */
export interface Viewpoint {
  version?: number;
  /** `YYYY-MM-DD`: the graph as that day left it, in UTC. */
  asOf?: string;
}

interface Vantage {
  version: number;
  state: VersionState;
  loadId: string;
}

export interface GraphOverview extends Vantage {
  nodes: Record<string, number>;
  edges: Record<string, number>;
  events: Record<string, number>;
}

export interface NodeDetail extends Vantage {
  properties: Property[];
  node: NodeState;
  neighbours: Neighbours[];
  timeline: TimelineEntry[];
  hasOlder: boolean;
}

export const MOST_TIMELINE_PAGES = 40;

export async function graphFrom(
  scope: Scope,
  { version: number, asOf }: Viewpoint,
): Promise<{ graph: GraphAt; vantage: Vantage } | undefined> {
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const current = await currentVersion(db, actor.workspaceId);
  const version = number === undefined ? current : await findVersion(db, actor.workspaceId, number);
  if (!version) return undefined;
  const opened = await openVersion(db, version);
  return {
    graph: { ...opened, asOf: asOf ? endOfDay(asOf) : presentOf([opened]) },
    vantage: { version: version.number, state: stateOf(version, current), loadId: version.jobId },
  };
}

/** For reading a few rows of it. */
export async function graphToBrowse(scope: Scope, viewpoint: Viewpoint): ReturnType<typeof graphFrom> {
  const found = await graphFrom(scope, viewpoint);
  if (!found) return undefined;
  const { graph, vantage } = found;
  const wanted = sortedCopiesOf(graph.manifest).map(({ id }) => id);
  const stored = await storedAmong(scope.engine.store, wanted);
  if (vantage.state === 'current' && stored.length < wanted.length)
    await askForSortedCopies(scope, wanted).catch((error) => scope.log.warn(error, 'Could not ask for sorted copies'));
  return { vantage, graph: { ...graph, manifest: withSortedCopies(graph.manifest, stored) } };
}

async function graphWith(
  scope: Scope,
  entity: string,
  viewpoint: Viewpoint,
): Promise<{ graph: GraphAt; vantage: Vantage; properties: Property[] }> {
  const found = orMissing(await graphToBrowse(scope, viewpoint), 'graph');
  return { ...found, properties: orMissing(named(found.graph.ontology.entities, entity), 'entity').properties };
}

export async function graphOverview(scope: Scope, viewpoint: Viewpoint = {}): Promise<GraphOverview | undefined> {
  const found = await graphFrom(scope, viewpoint);
  if (!found) return undefined;
  return scope.engine.read(async (session) => ({
    ...found.vantage,
    nodes: await countAt(session, found.graph, 'nodes'),
    edges: await countAt(session, found.graph, 'edges'),
    events: await countAt(session, found.graph, 'events'),
  }));
}

export const viewpointSchema = z
  .object({
    version: z.int().optional().describe('The default is the current one'),
    asOf: z.string().optional().describe('YYYY-MM-DD. The default is the present'),
  })
  .default({});

export const neighboursRequestSchema = z.object({
  entity: z.string(),
  key: z.array(z.string()),
  /** With these, only that group of edges, from the offset on. */
  group: z.object({ relationship: z.string(), direction: z.enum(['in', 'out']), offset: z.int().min(0) }).optional(),
  viewpoint: viewpointSchema,
});

export async function getNeighbours(
  scope: Scope,
  { entity, key, group, viewpoint }: z.infer<typeof neighboursRequestSchema>,
): Promise<Neighbours[]> {
  const { graph } = await graphWith(scope, entity, viewpoint);
  const window = { offset: group?.offset ?? 0, limit: NEIGHBOURS_PER_PAGE };
  if (!group) return nodeNeighbours(scope.engine, graph, entity, key, window);
  const relationship = orMissing(named(graph.ontology.relationships, group.relationship), 'relationship');
  const side = { relationship, direction: group.direction };
  return [await scope.engine.read((session) => neighboursBy(session, graph, side, key, window))];
}

/** `pageOf` gives the page to show of each group of relationships, and for `timeline` how many pages to show. */
export async function getNode(
  scope: Scope,
  entity: string,
  key: string[],
  pageOf: (group: string) => number,
  viewpoint: Viewpoint = {},
): Promise<NodeDetail> {
  const { graph, vantage, properties } = await graphWith(scope, entity, viewpoint);
  const pages = Math.min(pageOf('timeline'), MOST_TIMELINE_PAGES);
  const shown = pages * PAGE_SIZE;
  const { node, neighbours, timeline } = await nodePage(scope.engine, graph, entity, key, {
    windowFor: ({ relationship, direction }) =>
      windowOfPage(pageOf(`${direction}.${relationship.name}`), NEIGHBOURS_PER_PAGE),
    limit: shown + 1,
  });
  const hasOlder = timeline.length > shown && pages < MOST_TIMELINE_PAGES;
  return {
    ...vantage,
    properties,
    node: orMissing(node, entity),
    neighbours,
    timeline: timeline.slice(0, shown),
    hasOlder,
  };
}
