// What deleted mappings have left in the graph.

import { distinct, sum } from '../../engine/model/collections';
import type { Mapping } from '../../engine/model/mapping';
import { Refusal } from '../../engine/model/refusal';
import { audit, orMissing, requireAdmin, requireGrant, requireSourceAccess, type Scope } from '../access/scope';
import { findMapping } from '../mappings/mapping-rows';
import { readSources } from '../sources/read-sources';
import { pinnedSource, type SourcePin } from './source-pins';

export interface Leftover {
  id: string;
  name: string;
  source: string;
  deletedAt: string;
  /** The entities, relationships and events that it feeds. */
  feeds: string[];
  files: number;
  rows: number;
}

export async function listLeftovers(scope: Scope): Promise<Leftover[]> {
  requireSourceAccess(scope);
  const { workspaceId } = scope.actor;
  const retired = await scope.db.retiredMapping.findMany({ where: { workspaceId }, orderBy: { deletedAt: 'desc' } });
  const sources = retired.length ? await readSources(scope.db, { workspaceId }) : [];
  return retired.map(({ id, document, sourcePin, deletedAt }) => {
    const { name, nodes, relations, events }: Mapping = JSON.parse(document);
    const source = pinnedSource(JSON.parse(sourcePin), sources);
    return {
      id,
      name,
      source: source.name,
      deletedAt: deletedAt.toISOString(),
      feeds: distinct([
        ...nodes.map(({ entity }) => entity),
        ...relations.map(({ relationship }) => relationship),
        ...events.map(({ event }) => event),
      ]),
      files: source.files.length,
      rows: sum(source.files.map(({ table }) => table.rowCount)),
    };
  });
}

/** The next load leaves it out. That takes an administrator, unless a mapping of the same source takes its place. */
export async function removeLeftover(scope: Scope, id: string, successorId?: string): Promise<void> {
  if (successorId === undefined) requireAdmin(scope);
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const where = { id, workspaceId: actor.workspaceId };
    const { document, sourcePin } = orMissing(await tx.retiredMapping.findFirst({ where }), 'deleted mapping');
    const successor = successorId === undefined ? undefined : await findMapping(tx, actor, successorId);
    if (successor && (successor.sourceId !== (JSON.parse(sourcePin) as SourcePin).sourceId || !successor.isEnabled))
      throw new Refusal('Only an enabled mapping of the same source can take its place.');
    await tx.retiredMapping.delete({ where });
    await audit(tx, actor, successor ? 'mapping.take-over' : 'mapping.remove-leftover', JSON.parse(document).name);
  });
}
