import { z } from 'zod';
import { nameSchema } from '../../engine/model/names';
import { Refusal } from '../../engine/model/refusal';
import { audit, requireGrant, requireSourceAccess, type Scope } from '../access/scope';
import { OLDEST_FIRST } from '../jobs/job';
import type { Db } from '../runtime/runtime';

export const loadRequestSchema = z.object({
  /** Only this category's mappings are read afresh. */
  category: nameSchema.optional(),
  /** The version waits to be looked at. */
  isTrial: z.boolean().optional(),
});

export type LoadRequest = z.infer<typeof loadRequestSchema>;

/** Gives the load's id. An equal one that waits behind every pull and reprocessing will see the same state, so it serves for this one too. */
export async function queueLoad(
  tx: Db,
  workspaceId: string,
  author: string,
  { category, isTrial }: LoadRequest,
): Promise<string> {
  const job = { workspaceId, kind: 'load', input: JSON.stringify({ category, isTrial: isTrial || undefined }) };
  const queued = await tx.job.findMany({
    where: { workspaceId, kind: { in: ['load', 'pull', 'records'] }, state: 'queued' },
    orderBy: OLDEST_FIRST,
  });
  const waiting = queued
    .slice(queued.findLastIndex(({ kind }) => kind !== 'load') + 1)
    .find(({ input }) => input === job.input);
  return (waiting ?? (await tx.job.create({ data: { ...job, author } }))).id;
}

export async function startLoad(scope: Scope, request: LoadRequest = {}): Promise<string> {
  requireGrant(scope, 'data', 'write');
  const { actor } = scope;
  const { workspaceId } = actor;
  const id = await scope.db.$transaction(async (tx) => {
    const hasWork =
      (await tx.mapping.count({ where: { workspaceId, isEnabled: true } })) +
      (await tx.version.count({ where: { workspaceId } }));
    if (!hasWork) throw new Refusal('There is nothing to load yet. Save a mapping first.');
    await audit(tx, actor, request.isTrial ? 'load.trial' : 'load.start', request.category ?? 'all mappings');
    return queueLoad(tx, workspaceId, actor.name, request);
  });
  scope.jobs.wake();
  return id;
}

export async function listCategories(scope: Scope): Promise<string[]> {
  requireSourceAccess(scope);
  const groups = await scope.db.mapping.groupBy({
    by: ['category'],
    where: { workspaceId: scope.actor.workspaceId },
    orderBy: { category: 'asc' },
  });
  return groups.flatMap(({ category }) => category ?? []);
}
