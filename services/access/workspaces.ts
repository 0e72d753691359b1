import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { ALL_GRANTS } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import type { Workspace } from '../../prisma/generated/client';
import { UNFINISHED } from '../jobs/job';
import { compact } from '../runtime/database';
import type { Db } from '../runtime/runtime';
import { type Author, audit, orMissing, requireAdmin, requirePerson, type Scope } from './scope';

const MOST_EACH = 500;

export const workspaceNameSchema = z.object({
  name: z.string().trim().min(1, 'The workspace needs a name.').max(100, 'A name has at most 100 characters.'),
});

export interface WorkspaceRow {
  id: string;
  name: string;
}

/** Those that the person belongs to. A token sees only its own. */
export function listWorkspaces({ db, actor: { userId, workspaceId, token } }: Scope): Promise<WorkspaceRow[]> {
  const where = { id: token ? workspaceId : undefined, members: { some: { userId } } };
  return db.workspace.findMany({ where, select: { id: true, name: true }, orderBy: { name: 'asc' } });
}

export async function addWorkspace(tx: Db, name: string, founder: Omit<Author, 'workspaceId'>): Promise<string> {
  const admin = { userId: founder.userId, isAdmin: true, grants: JSON.stringify(ALL_GRANTS) };
  const { id } = await tx.workspace.create({ data: { name, members: { create: admin } } });
  await tx.passwordReset.deleteMany({ where: { userId: founder.userId } });
  await audit(tx, { ...founder, workspaceId: id }, 'workspace.create', name);
  return id;
}

async function refuseNameInUse(tx: Db, { actor }: Scope, name: string, exceptId = ''): Promise<void> {
  if (await tx.workspace.count({ where: { name, id: { not: exceptId }, members: { some: { userId: actor.userId } } } }))
    throw new Refusal(`You are in a workspace named ${quoted(name)} already.`);
}

/** An administrator of any workspace may start another, and is its first administrator. Gives its id. */
export async function createWorkspace(scope: Scope, name: string): Promise<string> {
  requireAdmin(scope);
  requirePerson(scope);
  return scope.db.$transaction(async (tx) => {
    if ((await tx.member.count({ where: { userId: scope.actor.userId } })) >= MOST_EACH)
      throw new Refusal(`You are in ${MOST_EACH} workspaces, which is the limit.`);
    await refuseNameInUse(tx, scope, name);
    return addWorkspace(tx, name, scope.actor);
  });
}

/** Makes it the one that the console opens in. */
export async function switchWorkspace(scope: Scope, workspaceId: string): Promise<void> {
  requirePerson(scope);
  const where = { workspaceId, userId: scope.actor.userId };
  orMissing(await scope.db.member.findFirst({ where }), 'workspace');
  await scope.db.member.updateMany({ where, data: { openedAt: new Date() } });
}

export async function renameWorkspace(scope: Scope, name: string): Promise<void> {
  requireAdmin(scope);
  const id = scope.actor.workspaceId;
  await scope.db.$transaction(async (tx) => {
    await refuseNameInUse(tx, scope, name, id);
    await tx.workspace.update({ where: { id }, data: { name } });
    await audit(tx, scope.actor, 'workspace.rename', name);
  });
}

/** Removes all that it holds, and the accounts that are in no other. `name` must be its own, as the confirmation. */
export async function deleteWorkspace(scope: Scope, name: string): Promise<void> {
  requireAdmin(scope);
  requirePerson(scope);
  const { workspaceId, userId } = scope.actor;
  const where = { workspaceId };
  await scope.db.$transaction(async (tx) => {
    if (!(await tx.workspace.count({ where: { id: workspaceId, name } })))
      throw new Refusal('That is not the name of this workspace.');
    if ((await tx.member.count({ where: { userId } })) === 1)
      throw new Refusal('This is your only workspace. Create another first.');
    if (await tx.job.count({ where: { workspaceId, state: { in: UNFINISHED } } }))
      throw new Refusal('Work is under way in it. Wait for that to end, or cancel it.', 'stale');
    // These hold on to rows that would otherwise go before them.
    await tx.attachment.deleteMany({ where });
    await tx.batchFile.deleteMany({ where });
    await tx.batch.deleteMany({ where });
    await tx.version.deleteMany({ where });
    await tx.mapping.deleteMany({ where });
    await tx.workspace.delete({ where: { id: workspaceId } });
    await tx.user.deleteMany({ where: { memberships: { none: {} } } });
  });
  const { store } = scope.engine;
  await store.remove((await store.list()).map(({ key }) => key));
  await rm(store.options.root, { recursive: true, force: true });
  await compact(scope.db);
  scope.log.info({ workspace: workspaceId, user: userId }, 'A workspace was deleted');
}

export async function updateWorkspace(
  scope: Scope,
  action: string,
  subject: string,
  data: Partial<Workspace>,
): Promise<void> {
  requireAdmin(scope);
  await scope.db.$transaction(async (tx) => {
    await tx.workspace.update({ where: { id: scope.actor.workspaceId }, data });
    await audit(tx, scope.actor, action, subject);
  });
}
