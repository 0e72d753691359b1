import { named, type Property } from '../../engine/model/ontology';
import { NEIGHBOURS_PER_PAGE, type Page, windowOfPage } from '../../engine/model/paging';
import {
  type GraphVersion,
  listNodes,
  type Neighbours,
  type NodeRow,
  type NodeVersion,
  nodeHistory,
  nodeNeighbours,
} from '../../engine/query/graph';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import { ontologyAt } from '../ontology/read-ontology';

export interface GraphOverview {
  version: number;
  nodes: Record<string, number>;
  edges: Record<string, number>;
}

export interface NodeDetail {
  properties: Property[];
  history: NodeVersion[];
  neighbours: Neighbours[];
}

/** A version is read with the ontology that it was made with, not today's. */
async function currentVersion(scope: Scope): Promise<(GraphVersion & { number: number }) | undefined> {
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const { currentVersionId } = await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } });
  if (!currentVersionId) return undefined;
  const { number, manifest, ontologyRevision } = await db.version.findUniqueOrThrow({
    where: { id: currentVersionId },
  });
  return {
    number,
    manifest: JSON.parse(manifest),
    ontology: await ontologyAt(db, actor.workspaceId, ontologyRevision),
  };
}

async function versionWith(scope: Scope, entity: string): Promise<{ version: GraphVersion; properties: Property[] }> {
  const version = orMissing(await currentVersion(scope), 'graph');
  return { version, properties: orMissing(named(version.ontology.entities, entity), 'entity').properties };
}

export async function graphOverview(scope: Scope): Promise<GraphOverview | undefined> {
  const version = await currentVersion(scope);
  return (
    version && { version: version.number, nodes: version.manifest.report.nodes, edges: version.manifest.report.edges }
  );
}

export async function browseNodes(
  scope: Scope,
  entity: string,
  search: string,
  page: number,
): Promise<Page<NodeRow> & { properties: Property[] }> {
  const { version, properties } = await versionWith(scope, entity);
  return {
    properties,
    ...(await scope.engine.read((session) => listNodes(session, version, entity, { search, ...windowOfPage(page) }))),
  };
}

/** `pageOf` gives the page to show of each group of relationships. */
export async function getNode(
  scope: Scope,
  entity: string,
  key: string[],
  pageOf: (group: string) => number,
): Promise<NodeDetail> {
  const { version, properties } = await versionWith(scope, entity);
  return scope.engine.read(async (session) => {
    const history = await nodeHistory(session, version, entity, key);
    orMissing(history[0], entity);
    const neighbours = await nodeNeighbours(session, version, entity, key, (relationship, direction) =>
      windowOfPage(pageOf(`${direction}.${relationship}`), NEIGHBOURS_PER_PAGE),
    );
    return { properties, history, neighbours };
  });
}
