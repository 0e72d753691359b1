import { ALL_GRANTS } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Runtime } from '../runtime/runtime';
import type { NewAccount } from './account-form';
import type { Scope } from './scope';

/** Undefined for a visitor. Grants are read afresh, so a change holds from the next request. */
export async function scopeFor(runtime: Runtime, headers: Headers): Promise<Scope | undefined> {
  const session = await runtime.auth.api.getSession({ headers });
  const member = session && (await runtime.db.member.findFirst({ where: { userId: session.user.id } }));
  if (!session || !member) return undefined;
  const { userId, workspaceId, isAdmin } = member;
  const { name, email } = session.user;
  return {
    ...runtime,
    actor: { userId, workspaceId, name, email, isAdmin, grants: isAdmin ? ALL_GRANTS : JSON.parse(member.grants) },
  };
}

/** Gives the headers that set the session's cookie. */
export async function signIn({ auth }: Runtime, body: { email: string; password: string }): Promise<Headers> {
  const response = await auth.api.signInEmail({ body, asResponse: true });
  if (!response.ok) throw new Refusal('That email and password do not match.');
  return cookiesOf(response.headers);
}

export const signOut = async ({ auth }: Runtime, headers: Headers): Promise<Headers> =>
  cookiesOf((await auth.api.signOut({ headers, asResponse: true })).headers);

const cookiesOf = (headers: Headers): Headers =>
  new Headers(headers.getSetCookie().map((cookie): [string, string] => ['Set-Cookie', cookie]));

export async function createAccount(
  { auth, db }: Runtime,
  body: NewAccount,
): Promise<{ userId: string; cookies: Headers }> {
  // An account without a workspace is what an interrupted sign-up leaves.
  await db.user.deleteMany({ where: { email: body.email, memberships: { none: {} } } });
  if (await db.user.count({ where: { email: body.email } }))
    throw new Refusal(`${body.email} has an account already. Sign in instead.`);
  const { headers, response } = await auth.api.signUpEmail({ body, returnHeaders: true });
  return { userId: response.user.id, cookies: cookiesOf(headers) };
}
