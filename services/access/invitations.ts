import { hashPassword } from 'better-auth/crypto';
import { describeRole, type Role } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Invitation } from '../../prisma/generated/client';
import type { Db, Runtime } from '../runtime/runtime';
import { hashToken, newToken } from '../secrets';
import { readAccount } from './account-form';
import { audit, orMissing, requireAdmin, requirePerson, type Scope } from './scope';
import { createAccount, signIn, startSession } from './sign-in';

const VALID_DAYS = 7;

const spent = (): Refusal =>
  new Refusal('This invitation has been used, withdrawn or has expired. Ask for a new one.', 'missing');

/** Gives the token of a one-time link. Only its hash is stored, and it replaces any earlier link for that address. */
export async function invite(scope: Scope, email: string, { isAdmin, grants }: Role): Promise<string> {
  requireAdmin(scope);
  // Whoever holds the link can become a person.
  requirePerson(scope);
  const { workspaceId } = scope.actor;
  const token = newToken();
  const data = {
    tokenHash: hashToken(token),
    issuerId: scope.actor.userId,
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
    await audit(tx, scope.actor, 'member.invite', `${email}: ${describeRole({ isAdmin, grants })}`);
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
  await scope.db.$transaction(async (tx) => {
    const where = { id, workspaceId: scope.actor.workspaceId };
    const { email } = orMissing(await tx.invitation.findFirst({ where }), 'invitation');
    await tx.invitation.delete({ where });
    await audit(tx, scope.actor, 'member.withdraw-invitation', email);
  });
}

export async function openInvitation(
  { db }: Runtime,
  token: string,
): Promise<Invitation & { workspace: { name: string } }> {
  const where = { tokenHash: hashToken(token), expiresAt: { gt: new Date() } };
  const invitation = await db.invitation.findFirst({ where, include: { workspace: { select: { name: true } } } });
  if (!invitation) throw spent();
  return invitation;
}

export interface InvitationView {
  email: string;
  workspace: string;
  hasAccount: boolean;
}

const hasAccount = async (db: Db, email: string): Promise<boolean> =>
  (await db.member.count({ where: { user: { email } } })) > 0;

export async function viewInvitation(runtime: Runtime, token: string): Promise<InvitationView> {
  const { email, workspace } = await openInvitation(runtime, token);
  return { email, workspace: workspace.name, hasAccount: await hasAccount(runtime.db, email) };
}

/** Spends the invitation, and makes the person a member. */
export async function admit(tx: Db, { id, workspaceId, email, isAdmin, grants }: Invitation): Promise<void> {
  if ((await tx.invitation.deleteMany({ where: { id } })).count === 0) throw spent();
  const { id: userId, name } = await tx.user.findUniqueOrThrow({ where: { email } });
  await tx.member.create({ data: { workspaceId, userId, isAdmin, grants } });
  // Whoever made such a link has no say in this workspace.
  await tx.passwordReset.deleteMany({ where: { userId } });
  await audit(tx, { workspaceId, userId, name }, 'member.join', email);
}

/** Gives the headers that sign the member in. Someone who has an account gives its password, and needs no name. */
export async function acceptInvitation(
  runtime: Runtime,
  token: string,
  form: { name?: string; password: string },
): Promise<Headers> {
  const invitation = await openInvitation(runtime, token);
  const account = { ...form, email: invitation.email };
  if (await hasAccount(runtime.db, invitation.email)) {
    const cookies = await signIn(runtime, account);
    await runtime.db.$transaction((tx) => admit(tx, invitation));
    return cookies;
  }
  const [created, hash] = [readAccount(account), await hashPassword(form.password)];
  const userId = await runtime.db.$transaction(async (tx) => {
    const id = await createAccount(tx, created, hash);
    await admit(tx, invitation);
    return id;
  });
  return startSession(runtime, userId);
}
