import type { BetterAuthPlugin } from 'better-auth';
import { betterAuth } from 'better-auth';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { z } from 'zod';
import { PASSWORD_LENGTH } from '../../engine/model/limits';
import type { PrismaClient } from '../../prisma/generated/client';
import { isPostgres } from './database';

/** For someone whom an OIDC provider has vouched for. */
const sessionStarter = {
  id: 'session-starter',
  endpoints: {
    startSession: createAuthEndpoint(
      '/start-session',
      { method: 'POST', body: z.object({ userId: z.string() }), metadata: { SERVER_ONLY: true } },
      async (call) => {
        const { internalAdapter } = call.context;
        const user = await internalAdapter.findUserById(call.body.userId);
        if (!user) return;
        await setSessionCookie(call, { user, session: await internalAdapter.createSession(user.id) });
      },
    ),
  },
} satisfies BetterAuthPlugin;

/** Only its server-side calls are used. Its HTTP routes are not mounted, so nobody can sign up unasked. */
export function createAuth(db: PrismaClient, secret: string, origin: string) {
  return betterAuth({
    secret,
    baseURL: origin,
    database: prismaAdapter(db, { provider: isPostgres(db) ? 'postgresql' : 'sqlite' }),
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: PASSWORD_LENGTH.max },
    // A session is not renewed by use, since loaders cannot all pass on a new cookie.
    session: { expiresIn: 30 * 24 * 60 * 60, disableSessionRefresh: true },
    plugins: [sessionStarter],
    telemetry: { enabled: false },
    logger: { disabled: true },
    advanced: { cookiePrefix: 'mapwright', useSecureCookies: origin.startsWith('https:') },
  });
}

export type Auth = ReturnType<typeof createAuth>;
