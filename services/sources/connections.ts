import { z } from 'zod';
import { type Connection, connectionSchema, describeConnection } from '../../engine/model/connection';
import { nameSchema } from '../../engine/model/names';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import type { Source } from '../../prisma/generated/client';
import { audit, can, orMissing, requireGrant, requireSourceAccess, type Scope } from '../access/scope';
import { type JobRun, runOf } from '../jobs/job';
import type { Db } from '../runtime/runtime';
import { secretToStore } from '../secrets';
import { sourceIdFor } from './place-files';
import { type PullOutcome, queuePull } from './pull-job';

export const connectionSaveSchema = z.object({
  name: nameSchema.pipe(z.string().trim().min(1, 'The source needs a name.')),
  connection: connectionSchema,
  /** Empty to keep the stored one. */
  secret: z.string().max(10_000).default(''),
  /** The connection as it was when the person opened it. Absent for a new connection. */
  saved: z.object({ id: z.string(), connection: connectionSchema }).optional(),
});

export type PullRun = JobRun<PullOutcome>;

export interface ConnectionView {
  summary: string;
  timestampField: string;
  /** For those who may change it. */
  connection?: Connection;
  hasSecret: boolean;
  lastPull?: PullRun;
}

const findSource = async (db: Db, workspaceId: string, id: string): Promise<Source> =>
  orMissing(await db.source.findFirst({ where: { id, workspaceId } }), 'source');

function requireConnecting(scope: Scope): void {
  requireGrant(scope, 'sources', 'write');
  requireGrant(scope, 'data', 'write');
}

async function secretFor(scope: Scope, connection: Connection, typed: string, before?: Source): Promise<string | null> {
  if (connection.kind === 'api' && connection.credentials === 'none') return null;
  const isHeader = connection.kind === 'api' && connection.credentials !== 'basic';
  const secret = isHeader ? typed.trim() : typed;
  if (isHeader && !/^[ -~]*$/.test(secret)) throw new Refusal('A token has no line breaks or accents.');
  const stored = before?.connection ? { secret: before.secret, recipient: JSON.parse(before.connection) } : undefined;
  const kept = await secretToStore(scope.secret, secret, connection, stored);
  if (isHeader && !kept) throw new Refusal('Give the token.');
  return kept;
}

/** Connects a source, which is created if it is new, or changes its connection, and starts a pull. Gives the source's id. */
export async function saveConnection(
  scope: Scope,
  { name, connection, secret, saved }: z.infer<typeof connectionSaveSchema>,
): Promise<string> {
  requireConnecting(scope);
  const { actor } = scope;
  const { workspaceId } = actor;
  const id = await scope.db.$transaction(async (tx) => {
    const before = saved && (await findSource(tx, workspaceId, saved.id));
    if (saved && before?.connection !== JSON.stringify(saved.connection))
      throw new Refusal('Someone changed this connection after you opened it. Close this to see theirs.', 'stale');
    if (!saved && (await tx.source.count({ where: { workspaceId, name, connection: { not: null } } })))
      throw new Refusal(
        `${quoted(name)} is connected already. Edit its connection on its page, or choose another name.`,
      );
    const data = { connection: JSON.stringify(connection), secret: await secretFor(scope, connection, secret, before) };
    const source = await tx.source.update({ where: { id: before?.id ?? (await sourceIdFor(tx, actor, name)) }, data });
    await audit(tx, actor, 'source.connect', `${source.name}: ${describeConnection(connection)}`);
    await queuePull(tx, actor, source);
    return source.id;
  });
  scope.jobs.wake();
  return id;
}

/** Forgets the connection and its secret. The batches stay. */
export async function disconnect(scope: Scope, id: string): Promise<void> {
  requireConnecting(scope);
  await scope.db.$transaction(async (tx) => {
    const { name } = await findSource(tx, scope.actor.workspaceId, id);
    await tx.source.update({ where: { id }, data: { connection: null, secret: null } });
    await audit(tx, scope.actor, 'source.disconnect', name);
  });
}

export async function startPull(scope: Scope, id: string): Promise<void> {
  requireGrant(scope, 'data', 'write');
  await scope.db.$transaction(async (tx) => {
    const source = await findSource(tx, scope.actor.workspaceId, id);
    orMissing(source.connection, 'connection');
    await queuePull(tx, scope.actor, source);
  });
  scope.jobs.wake();
}

/** Ask before reading the source's files, so that an ended pull's batch is among them. */
export async function getConnection(scope: Scope, id: string): Promise<ConnectionView | undefined> {
  requireSourceAccess(scope);
  const { workspaceId } = scope.actor;
  const source = await findSource(scope.db, workspaceId, id);
  if (!source.connection) return undefined;
  const connection: Connection = JSON.parse(source.connection);
  const job = await scope.db.job.findFirst({ where: { workspaceId, kind: 'pull', subjectId: id } });
  return {
    summary: describeConnection(connection),
    timestampField: connection.timestampField,
    connection: can(scope, 'sources', 'write') && can(scope, 'data', 'write') ? connection : undefined,
    hasSecret: source.secret !== null,
    // A database's error may quote a cell.
    lastPull: job ? runOf(can(scope, 'data', 'read') ? job : { ...job, failure: null }) : undefined,
  };
}
