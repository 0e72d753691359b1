import { distinct } from '../../engine/model/collections';
import type { Mapping } from '../../engine/model/mapping';
import { fedNodes, feedsGraph } from '../../engine/model/mapping';
import { can, type Scope } from '../access/scope';

export interface Feeder {
  id: string;
  name: string;
  source: string;
  /** It only looks the entity up. */
  onlyFinds: boolean;
}

const MOST_EACH = 50;

/** For each entity, relationship and event, as `entities Person` and the like: the enabled mappings that have it. None for whoever may not see mappings. */
export async function listFeeders(scope: Scope): Promise<[owner: string, feeders: Feeder[]][]> {
  if (!can(scope, 'sources', 'read')) return [];
  const rows = await scope.db.mapping.findMany({
    where: { workspaceId: scope.actor.workspaceId, isEnabled: true },
    select: { id: true, document: true },
    orderBy: { name: 'asc' },
  });
  const uses = rows.flatMap(({ id, document }) => {
    const mapping: Mapping = JSON.parse(document);
    const { name, source, nodes, relations, events } = mapping;
    if (!feedsGraph(mapping)) return [];
    const fed = [
      ...fedNodes(mapping).map(({ entity }) => `entities ${entity}`),
      ...relations.map(({ relationship }) => `relationships ${relationship}`),
      ...events.map(({ event }) => `events ${event}`),
    ];
    return distinct([...fed, ...nodes.map(({ entity }) => `entities ${entity}`)]).map((owner) => ({
      owner,
      feeder: { id, name, source, onlyFinds: !fed.includes(owner) },
    }));
  });
  return [...Map.groupBy(uses, ({ owner }) => owner)].map(([owner, found]) => [
    owner,
    found.slice(0, MOST_EACH).map(({ feeder }) => feeder),
  ]);
}
