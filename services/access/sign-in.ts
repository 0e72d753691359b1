import { randomUUID } from 'node:crypto';
import { sharedRole } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Db, Runtime } from '../runtime/runtime';
import { hashToken } from '../secrets';
import type { NewAccount } from './account-form';
import type { Scope } from './scope';
import { roleOf, scopeOf } from './scope';

/**
 * Undefined for a visitor. Grants are read afresh, so a change holds from the next request. With no workspace named,
 * it is the one that the person chose last.
 */
export async function scopeFor(runtime: Runtime, headers: Headers, workspaceId?: string): Promise<Scope | undefined> {
  const user = (await runtime.auth.api.getSession({ headers }))?.user;
  if (!user) return undefined;
  const member = await runtime.db.member.findFirst({
    where: { userId: user.id, workspaceId },
    orderBy: { openedAt: 'desc' },
  });
  if (!member && workspaceId) throw new Refusal('You are not a member of this workspace.', 'forbidden');
  if (!member) return undefined;
  const { id: userId, name, email } = user;
  return scopeOf(runtime, { userId, workspaceId: member.workspaceId, name, email, ...sharedRole(roleOf(member)) });
}

/** Gives the headers that set the session's cookie. */
export function signIn({ auth, throttle }: Runtime, body: { email: string; password: string }): Promise<Headers> {
  return throttle.countFailure('account', hashToken(body.email.toLowerCase()), async () => {
    const response = await auth.api.signInEmail({ body, asResponse: true });
    if (!response.ok) throw new Refusal('That email and password do not match.');
    return cookiesOf(response.headers);
  });
}

export const startSession = async ({ auth }: Runtime, userId: string): Promise<Headers> =>
  cookiesOf((await auth.api.startSession({ body: { userId }, returnHeaders: true })).headers);

export const signOut = async ({ auth }: Runtime, headers: Headers): Promise<Headers> =>
  cookiesOf((await auth.api.signOut({ headers, asResponse: true })).headers);

const cookiesOf = (headers: Headers): Headers =>
  new Headers(headers.getSetCookie().map((cookie): [string, string] => ['Set-Cookie', cookie]));

/** The account is made whole or not at all, and has no session yet. Gives its id. */
export async function createAccount(
  tx: Db,
  { name, email }: Omit<NewAccount, 'password'>,
  passwordHash?: string,
): Promise<string> {
  if (await tx.user.count({ where: { email } })) throw new Refusal(`${email} has an account already. Sign in instead.`);
  const { id } = await tx.user.create({ data: { id: randomUUID(), name, email } });
  if (passwordHash) await storePassword(tx, id, passwordHash);
  return id;
}

/** As better-auth looks for it. */
export const passwordOf = (userId: string): { userId: string; providerId: string } => ({
  userId,
  providerId: 'credential',
});

export async function storePassword(tx: Db, userId: string, hash: string): Promise<void> {
  await tx.account.deleteMany({ where: passwordOf(userId) });
  await tx.account.create({ data: { ...passwordOf(userId), id: randomUUID(), accountId: userId, password: hash } });
}
