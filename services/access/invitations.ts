import { randomBytes } from 'node:crypto';
import { Refusal } from '../../engine/model/refusal';
import type { Invitation } from '../../prisma/generated/client';
import type { Runtime } from '../runtime/runtime';
import type { NewAccount } from './account-form';
import type { Role } from './members';
import { audit, requireAdmin, type Scope } from './scope';
import { hashToken } from './setup';
import { createAccount } from './sign-in';

const VALID_DAYS = 7;

const spent = (): Refusal =>
  new Refusal('This invitation has been used, withdrawn or has expired. Ask for a new one.', 'missing');

/** Gives the token of a one-time link. Only its hash is stored, and it replaces any earlier link for that address. */
export async function invite(scope: Scope, email: string, { isAdmin, grants }: Role): Promise<string> {
  requireAdmin(scope);
  const { workspaceId } = scope.actor;
  const token = randomBytes(24).toString('base64url');
  const data = {
    tokenHash: hashToken(token),
    isAdmin,
    grants: JSON.stringify(grants),
    expiresAt: new Date(Date.now() + VALID_DAYS * 86_400_000),
  };
  await scope.db.$transaction(async (tx) => {
    if (await tx.member.count({ where: { workspaceId, user: { email } } }))
      throw new Refusal(`${email} is a member already.`);
    await tx.invitation.upsert({
      where: { workspaceId_email: { workspaceId, email } },
      create: { workspaceId, email, ...data },
      update: data,
    });
    await audit(tx, scope.actor, 'member.invite', email);
  });
  return token;
}

export async function listInvitations(scope: Scope): Promise<{ id: string; email: string; expiresAt: string }[]> {
  requireAdmin(scope);
  const where = { workspaceId: scope.actor.workspaceId, expiresAt: { gt: new Date() } };
  const invitations = await scope.db.invitation.findMany({ where, orderBy: { email: 'asc' } });
  return invitations.map(({ id, email, expiresAt }) => ({ id, email, expiresAt: expiresAt.toISOString() }));
}

export async function withdrawInvitation(scope: Scope, id: string): Promise<void> {
  requireAdmin(scope);
  await scope.db.invitation.deleteMany({ where: { id, workspaceId: scope.actor.workspaceId } });
}

async function openInvitation({ db }: Runtime, token: string): Promise<Invitation> {
  const invitation = await db.invitation.findFirst({
    where: { tokenHash: hashToken(token), expiresAt: { gt: new Date() } },
  });
  if (!invitation) throw spent();
  return invitation;
}

export const invitedEmail = async (runtime: Runtime, token: string): Promise<string> =>
  (await openInvitation(runtime, token)).email;

/** Gives the headers that sign the new member in. */
export async function acceptInvitation(runtime: Runtime, token: string, account: NewAccount): Promise<Headers> {
  const invitation = await openInvitation(runtime, token);
  const { id, workspaceId, email, isAdmin, grants } = invitation;
  // Taken first, so that of two clicks only one goes on.
  if ((await runtime.db.invitation.deleteMany({ where: { id } })).count === 0) throw spent();
  try {
    const { userId, cookies } = await createAccount(runtime, { ...account, email });
    await runtime.db.member.create({ data: { workspaceId, userId, isAdmin, grants } });
    return cookies;
  } catch (error) {
    await runtime.db.invitation.create({ data: invitation });
    throw error;
  }
}
