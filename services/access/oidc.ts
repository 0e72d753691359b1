// Signing in through an OpenID Connect provider. It says who someone is; only an invitation makes them a member.

import { randomUUID } from 'node:crypto';
import type { ClientAuth, Configuration } from 'openid-client';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import type { Invitation } from '../../prisma/generated/client';
import type { Db, Runtime } from '../runtime/runtime';
import { admit, openInvitation } from './invitations';
import { orMissing } from './scope';
import { createAccount, passwordOf, startSession } from './sign-in';

export const CALLBACK_PATH = '/oidc/callback';
const TIMEOUT_SECONDS = 15;

/** What the browser keeps while it is at the provider. */
export interface OidcAttempt {
  state: string;
  nonce: string;
  verifier: string;
  invitationToken?: string;
}

interface Identity {
  /** The issuer and the subject, which together never change. */
  account: { providerId: string; accountId: string };
  email: string;
  isVerified: boolean;
  name?: string;
}

type Client = typeof import('openid-client');

function authenticationFor(client: Client, secret?: string): ClientAuth {
  if (!secret) return client.None();
  return (server, ...rest) => {
    // The specification's default is Basic, where the provider names no method.
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesPost ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...rest);
  };
}

async function withProvider<T>(
  { oidc, log }: Runtime,
  work: (client: Client, provider: Configuration) => Promise<T>,
): Promise<T> {
  const { issuer, clientId, clientSecret } = orMissing(oidc, 'way to sign in');
  const client = await import('openid-client');
  try {
    // The settings allow plain HTTP only on loopback.
    const options = {
      timeout: TIMEOUT_SECONDS,
      execute: issuer.startsWith('http:') ? [client.allowInsecureRequests] : [],
    };
    const authentication = authenticationFor(client, clientSecret);
    const provider = await client.discovery(new URL(issuer), clientId, undefined, authentication, options);
    return await work(client, provider);
  } catch (error) {
    if (isRefusal(error)) throw error;
    log.warn(error, 'Single sign-on failed');
    throw new Refusal(
      'The sign-in provider could not be reached, or did not confirm who you are. Try again; the server’s log has the details.',
      'forbidden',
    );
  }
}

export function beginOidc(runtime: Runtime, invitationToken?: string): Promise<{ url: string; attempt: OidcAttempt }> {
  return withProvider(runtime, async (client, provider) => {
    const [state, nonce, verifier] = [client.randomState(), client.randomNonce(), client.randomPKCECodeVerifier()];
    const { href } = client.buildAuthorizationUrl(provider, {
      redirect_uri: runtime.origin + CALLBACK_PATH,
      scope: 'openid email profile',
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: href, attempt: { state, nonce, verifier, invitationToken } };
  });
}

function identify(runtime: Runtime, query: string, { state, nonce, verifier }: OidcAttempt): Promise<Identity> {
  return withProvider(runtime, async (client, provider) => {
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await client.authorizationCodeGrant(
      provider,
      new URL(runtime.origin + CALLBACK_PATH + query),
      checks,
    );
    const claims = orMissing(tokens.claims(), 'identity');
    const asksAgain =
      (!claims.email || claims.email_verified === undefined) && provider.serverMetadata().userinfo_endpoint;
    const more = asksAgain ? await client.fetchUserInfo(provider, tokens.access_token, claims.sub) : undefined;
    const { email = '', email_verified, name } = more?.email ? more : claims;
    return {
      account: { providerId: claims.iss, accountId: claims.sub },
      email: String(email).toLowerCase(),
      isVerified: email_verified === true,
      name: typeof name === 'string' ? name.trim().slice(0, 100) : undefined,
    };
  });
}

/** An administrator who invited this address, or reset its password, could have chosen that password themselves. */
async function shutOthersOut(tx: Db, userId: string): Promise<void> {
  await tx.account.deleteMany({ where: passwordOf(userId) });
  await tx.session.deleteMany({ where: { userId } });
  await tx.passwordReset.deleteMany({ where: { userId } });
}

/** The account for an identity that has not been here before. */
async function link(tx: Db, { account, email, isVerified, name }: Identity, isInvited: boolean): Promise<string> {
  const user = await tx.user.findUnique({ where: { email } });
  if (user ? !isVerified : !isInvited)
    throw new Refusal(
      isVerified
        ? `${email} has not been invited. Ask an administrator for an invitation.`
        : 'The provider does not vouch for your email address. Sign in with your password, or start from your invitation’s link.',
      'forbidden',
    );
  const userId = user?.id ?? (await createAccount(tx, { email, name: name || email }));
  if (user && !user.emailVerified) {
    await tx.account.deleteMany({ where: { userId } });
    await shutOthersOut(tx, userId);
  }
  await tx.user.update({ where: { id: userId }, data: { emailVerified: isVerified } });
  await tx.account.create({ data: { ...account, id: randomUUID(), userId } });
  return userId;
}

/** `query` is what the provider sent the browser back with. Gives the headers that sign the person in. */
export async function completeOidc(runtime: Runtime, query: string, attempt: OidcAttempt): Promise<Headers> {
  const identity = await identify(runtime, query, attempt);
  const followed = attempt.invitationToken ? await openInvitation(runtime, attempt.invitationToken) : undefined;
  const userId = await runtime.db.$transaction(async (tx) => {
    const known = await tx.account.findFirst({ where: identity.account, include: { user: true } });
    const email = known?.user.email ?? identity.email;
    if (followed && followed.email !== email)
      throw new Refusal(
        `This invitation is for ${followed.email}, and the provider knows you by another address.`,
        'forbidden',
      );
    const invitations: Invitation[] = followed ? [followed] : [];
    if (!followed && !known && identity.isVerified)
      invitations.push(...(await tx.invitation.findMany({ where: { email, expiresAt: { gt: new Date() } } })));
    const id = known?.userId ?? (await link(tx, identity, invitations.length > 0));
    if (known && followed && !known.user.emailVerified) await shutOthersOut(tx, id);
    for (const invitation of invitations) await admit(tx, invitation);
    return id;
  });
  return startSession(runtime, userId);
}
