import { z } from 'zod';
import { type Positions, positionsSchema } from '../engine/model/positions';
import { requireGrant, type Scope } from './access/scope';
import { findMapping } from './mappings/mapping-rows';

/** Without a mapping, they are the ontology's. */
export const positionsSaveSchema = z.object({ mappingId: z.string().optional(), positions: positionsSchema });

export async function getPositions(scope: Scope, mappingId?: string): Promise<Positions> {
  requireGrant(scope, mappingId ? 'sources' : 'ontology', 'read');
  const { db, actor } = scope;
  const { positions } = mappingId
    ? await findMapping(db, actor, mappingId)
    : await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } });
  return JSON.parse(positions);
}

export async function savePositions(
  scope: Scope,
  { mappingId, positions }: z.infer<typeof positionsSaveSchema>,
): Promise<void> {
  requireGrant(scope, mappingId ? 'sources' : 'ontology', 'write');
  const { db, actor } = scope;
  const data = { positions: JSON.stringify(positions) };
  if (mappingId) await db.mapping.update({ where: { id: (await findMapping(db, actor, mappingId)).id }, data });
  else await db.workspace.update({ where: { id: actor.workspaceId }, data });
}
