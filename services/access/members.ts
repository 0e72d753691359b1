import { describeRole, type Grants, type Role } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Db } from '../runtime/runtime';
import { audit, orMissing, requireAdmin, roleOf, type Scope } from './scope';

export interface MemberRow extends Role {
  userId: string;
  name: string;
  email: string;
}

export async function listMembers(scope: Scope): Promise<MemberRow[]> {
  requireAdmin(scope);
  const members = await scope.db.member.findMany({
    where: { workspaceId: scope.actor.workspaceId },
    include: { user: true },
    orderBy: { user: { createdAt: 'asc' } },
  });
  return members.map(({ userId, isAdmin, grants, user }) => ({
    userId,
    isAdmin,
    grants: JSON.parse(grants) as Grants,
    name: user.name,
    email: user.email,
  }));
}

/** Makes a change to one member, and undoes it if that leaves nobody in charge. */
async function changeMember(
  scope: Scope,
  userId: string,
  action: string,
  change: (tx: Db) => Promise<unknown>,
): Promise<void> {
  requireAdmin(scope);
  const { workspaceId } = scope.actor;
  await scope.db.$transaction(async (tx) => {
    const { user } = orMissing(
      await tx.member.findFirst({ where: { workspaceId, userId }, include: { user: true } }),
      'member',
    );
    await change(tx);
    if ((await tx.member.count({ where: { workspaceId, isAdmin: true } })) === 0) {
      throw new Refusal('A workspace needs an administrator. Make someone else one first.');
    }
    const left = await tx.member.findFirst({ where: { workspaceId, userId } });
    if (!left?.isAdmin) {
      // Or they could come back through a link of their own making.
      await tx.invitation.deleteMany({ where: { workspaceId, issuerId: userId } });
      await tx.passwordReset.deleteMany({ where: { issuerId: userId } });
    }
    await audit(tx, scope.actor, action, left ? `${user.email}: ${describeRole(roleOf(left))}` : user.email);
  });
}

export const setRole = (scope: Scope, userId: string, { isAdmin, grants }: Role): Promise<void> =>
  changeMember(scope, userId, 'member.set-role', (tx) =>
    tx.member.updateMany({
      where: { workspaceId: scope.actor.workspaceId, userId },
      data: { isAdmin, grants: JSON.stringify(grants) },
    }),
  );

export const removeMember = (scope: Scope, userId: string): Promise<void> =>
  changeMember(scope, userId, 'member.remove', async (tx) => {
    await tx.member.deleteMany({ where: { workspaceId: scope.actor.workspaceId, userId } });
    await tx.conversation.deleteMany({ where: { workspaceId: scope.actor.workspaceId, userId } });
    await tx.user.deleteMany({ where: { id: userId, memberships: { none: {} } } });
  });
