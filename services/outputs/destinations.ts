import { z } from 'zod';
import {
  type Destination,
  describeDestination,
  destinationSchema,
  type PushOutcome,
} from '../../engine/model/destination';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import type { Destination as DestinationRow } from '../../prisma/generated/client';
import { audit, orMissing, requireAdmin, requireGrant, type Scope } from '../access/scope';
import { type JobRun, runOf, UNFINISHED } from '../jobs/job';
import { currentVersion } from '../loads/versions';
import type { Db } from '../runtime/runtime';
import { secretToStore } from '../secrets';
import { queuePush } from './push-job';

export const destinationSaveSchema = z.object({
  destination: destinationSchema,
  /** Empty to keep the stored one. */
  secret: z.string().max(10_000).default(''),
  saved: z.object({ id: z.string(), revision: z.int() }).optional(),
});

export const pushRequestSchema = z.object({
  id: z.string(),
  /** The current version's number, to send all of it and replace what the vault was sent before. */
  rebuildsWith: z.int().optional(),
});

export interface DestinationView extends Pick<Destination, 'name' | 'kind' | 'isAutomatic' | 'locksRecords'> {
  id: string;
  revision: number;
  summary: string;
  /** For an administrator. */
  destination?: Destination;
  hasSecret: boolean;
  /** The version that it has. */
  version?: number;
  /** The one that runs, or else the latest. */
  lastPush?: JobRun<PushOutcome>;
}

const findDestination = async (db: Db, { actor }: Scope, id: string): Promise<DestinationRow> =>
  orMissing(await db.destination.findFirst({ where: { id, workspaceId: actor.workspaceId } }), 'destination');

export async function listDestinations(scope: Scope): Promise<DestinationView[]> {
  requireGrant(scope, 'data', 'read');
  const { workspaceId, isAdmin } = scope.actor;
  // The jobs first: if one shows as ended, the destination that is read after it has its result.
  const jobs = await scope.db.job.findMany({ where: { workspaceId, kind: 'push' }, orderBy: { createdAt: 'desc' } });
  const rows = await scope.db.destination.findMany({ where: { workspaceId }, orderBy: { name: 'asc' } });
  return rows.map(({ id, revision, document, secret, version }) => {
    const destination: Destination = JSON.parse(document);
    const { name, kind, isAutomatic, locksRecords } = destination;
    const own = jobs.filter(({ subjectId }) => subjectId === id);
    const job = own.find(({ state }) => state === 'running') ?? own[0];
    return {
      id,
      revision,
      name,
      kind,
      isAutomatic,
      locksRecords,
      summary: describeDestination(destination),
      destination: isAdmin ? destination : undefined,
      hasSecret: secret !== null,
      version: version ?? undefined,
      lastPush: job && runOf(job),
    };
  });
}

/** Gives its id. */
export async function saveDestination(
  scope: Scope,
  { destination, secret, saved }: z.infer<typeof destinationSaveSchema>,
): Promise<string> {
  requireAdmin(scope);
  const { workspaceId } = scope.actor;
  const { name } = destination;
  return scope.db.$transaction(async (tx) => {
    const before = saved && (await findDestination(tx, scope, saved.id));
    if (before && before.revision !== saved.revision)
      throw new Refusal('Someone changed this destination after you opened it. Close this to see theirs.', 'stale');
    if (await tx.destination.count({ where: { workspaceId, name, id: { not: before?.id ?? '' } } }))
      throw new Refusal(`Another destination is named ${quoted(name)}.`);
    const stored = before && { secret: before.secret, recipient: JSON.parse(before.document) as Destination };
    const hasMoved = stored && describeDestination(stored.recipient) !== describeDestination(destination);
    const data = {
      name,
      document: JSON.stringify(destination),
      secret: await secretToStore(scope.secret, secret, destination, stored),
      revision: (before?.revision ?? 0) + 1,
      ...(hasMoved && { version: null }),
    };
    const { id } = before
      ? await tx.destination.update({ where: { id: before.id }, data })
      : await tx.destination.create({ data: { workspaceId, ...data } });
    if (hasMoved) await tx.job.deleteMany({ where: { kind: 'push', subjectId: id, state: { notIn: UNFINISHED } } });
    await audit(tx, scope.actor, 'destination.save', `${name}: ${describeDestination(destination)}`);
    return id;
  });
}

/** What it has received stays there, and so do its locks. */
export async function deleteDestination(scope: Scope, id: string): Promise<void> {
  requireAdmin(scope);
  const jobs = await scope.db.$transaction(async (tx) => {
    const { name } = await findDestination(tx, scope, id);
    const where = { kind: 'push', subjectId: id };
    const own = await tx.job.findMany({ where });
    await tx.job.deleteMany({ where });
    await tx.destination.delete({ where: { id } });
    await audit(tx, scope.actor, 'destination.delete', name);
    return own;
  });
  for (const job of jobs) scope.jobs.abort(job.id);
}

export async function startPush(scope: Scope, { id, rebuildsWith }: z.infer<typeof pushRequestSchema>): Promise<void> {
  requireGrant(scope, 'data', 'write');
  if (rebuildsWith !== undefined) requireAdmin(scope);
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const { name } = await findDestination(tx, scope, id);
    if (!(await currentVersion(tx, actor.workspaceId))) throw new Refusal('There is nothing to push yet. Load first.');
    await queuePush(tx, actor.workspaceId, id, actor.name, { rebuildsWith });
    await audit(tx, actor, rebuildsWith === undefined ? 'destination.push' : 'destination.rebuild', name);
  });
  scope.jobs.wake();
}
