import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { parseOrRefuse } from '../../engine/model/document';
import { PASSWORD_LENGTH } from '../../engine/model/limits';
import { Refusal } from '../../engine/model/refusal';
import type { Db, Runtime } from '../runtime/runtime';
import { hashToken, newToken } from '../secrets';
import { passwordSchema } from './account-form';
import { audit, orMissing, requireAdmin, requirePerson, type Scope } from './scope';
import { passwordOf, startSession, storePassword } from './sign-in';

const RESET_VALID_MS = 86_400_000;

export const passwordChangeSchema = z.object({
  current: z.string().max(PASSWORD_LENGTH.max),
  password: passwordSchema,
});

export const hasPassword = async ({ db, actor }: Scope): Promise<boolean> =>
  (await db.account.count({ where: passwordOf(actor.userId) })) > 0;

/** Ends the person's sessions, but for the one that is kept. */
async function replacePassword(
  tx: Db,
  userId: string,
  hash: string,
  action: string,
  keptSessionId = '',
): Promise<void> {
  await storePassword(tx, userId, hash);
  await tx.session.deleteMany({ where: { userId, id: { not: keptSessionId } } });
  await tx.passwordReset.deleteMany({ where: { userId } });
  for (const { workspaceId, user } of await tx.member.findMany({ where: { userId }, include: { user: true } }))
    await audit(tx, { workspaceId, userId, name: user.name }, action, user.email);
}

/** `headers` have the session that stays signed in. */
export async function changePassword(
  scope: Scope,
  { current, password }: z.infer<typeof passwordChangeSchema>,
  headers: Headers,
): Promise<void> {
  requirePerson(scope);
  const { userId, email } = scope.actor;
  const stored = (await scope.db.account.findFirst({ where: passwordOf(userId) }))?.password;
  await scope.throttle.countFailure('account', hashToken(email), async () => {
    if (!stored || !(await verifyPassword({ hash: stored, password: current })))
      throw new Refusal('That is not your current password.');
  });
  const [hash, signedIn] = [await hashPassword(password), await scope.auth.api.getSession({ headers })];
  await scope.db.$transaction((tx) =>
    replacePassword(tx, userId, hash, 'member.change-password', signedIn?.session.id),
  );
}

/** Gives the token of a one-time link, which replaces any earlier one. */
export async function issueReset(tx: Db, email: string, issuerId: string | null = null): Promise<string> {
  const { id: userId } = orMissing(await tx.user.findUnique({ where: { email } }), 'account');
  const token = newToken();
  const data = { issuerId, tokenHash: hashToken(token), expiresAt: new Date(Date.now() + RESET_VALID_MS) };
  await tx.passwordReset.upsert({ where: { userId }, create: { userId, ...data }, update: data });
  return token;
}

/** The link opens every workspace that the person is in, so its maker must be an administrator of them all. */
export async function resetPassword(scope: Scope, userId: string): Promise<string> {
  requireAdmin(scope);
  requirePerson(scope);
  const { actor } = scope;
  return scope.db.$transaction(async (tx) => {
    const { user } = orMissing(
      await tx.member.findFirst({ where: { workspaceId: actor.workspaceId, userId }, include: { user: true } }),
      'member',
    );
    if (
      await tx.member.count({
        where: { userId, workspace: { members: { none: { userId: actor.userId, isAdmin: true } } } },
      })
    )
      throw new Refusal(
        `${user.name} is also in a workspace that you do not administer. Whoever runs the server can use “mapwright reset-password”.`,
        'forbidden',
      );
    await audit(tx, actor, 'member.reset-password', user.email);
    return issueReset(tx, user.email, actor.userId);
  });
}

/** Whose password the link resets. */
async function openReset(db: Db, token: string): Promise<{ id: string; email: string }> {
  const user = await db.user.findFirst({
    where: { passwordReset: { tokenHash: hashToken(token), expiresAt: { gt: new Date() } } },
    select: { id: true, email: true },
  });
  if (!user)
    throw new Refusal('This link has been used or has expired. Ask an administrator for a new one.', 'missing');
  return user;
}

export const emailToReset = async ({ db }: Runtime, token: string): Promise<string> =>
  (await openReset(db, token)).email;

/** Gives the headers that sign the person in. */
export async function completeReset(runtime: Runtime, token: string, password: unknown): Promise<Headers> {
  const { id } = await openReset(runtime.db, token);
  const hash = await hashPassword(parseOrRefuse(passwordSchema, password));
  await runtime.db.$transaction(async (tx) => {
    await openReset(tx, token);
    // The link's maker could have chosen this password, so it proves nothing about the address.
    await tx.user.updateMany({
      where: { id, passwordReset: { issuerId: { not: null } } },
      data: { emailVerified: false },
    });
    await replacePassword(tx, id, hash, 'member.choose-password');
  });
  return startSession(runtime, id);
}
