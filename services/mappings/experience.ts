import type { Draft } from '../../engine/model/draft';
import type { Ontology } from '../../engine/model/ontology';
import { loadedKeys } from '../../engine/query/loaded-keys';
import { type Experience, precedentsIn } from '../../engine/suggest/experience';
import { can, type Scope } from '../access/scope';
import { currentVersion, openVersion } from '../loads/versions';

const REMEMBERED_MAPPINGS = 200;

/** What the workspace's other mappings and its current graph can tell automap. */
export async function experienceFor(scope: Scope, { saved }: Draft, ontology: Ontology): Promise<Experience> {
  const { db, engine } = scope;
  const { workspaceId } = scope.actor;
  const rows = await db.mapping.findMany({
    where: { workspaceId, id: { not: saved?.id ?? '' } },
    select: { document: true },
    orderBy: { updatedAt: 'desc' },
    take: REMEMBERED_MAPPINGS,
  });
  return {
    precedents: precedentsIn(
      rows.map(({ document }) => JSON.parse(document)),
      ontology,
    ),
    async loadedKeys(values) {
      // Otherwise a made-up file would tell its uploader who is in the graph.
      const current = can(scope, 'data', 'read') && (await currentVersion(db, workspaceId));
      if (!current) return new Map();
      const version = await openVersion(db, current);
      return engine.read((session) => loadedKeys(session, version, values));
    },
  };
}
