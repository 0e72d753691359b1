import { betterAuth } from 'better-auth';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { PASSWORD_LENGTH } from '../../engine/model/limits';
import type { PrismaClient } from '../../prisma/generated/client';

/** Only its server-side calls are used. Its HTTP routes are not mounted, so nobody can sign up unasked. */
export function createAuth(db: PrismaClient, secret: string, origin: string) {
  return betterAuth({
    secret,
    baseURL: origin,
    database: prismaAdapter(db, { provider: 'sqlite' }),
    emailAndPassword: { enabled: true, minPasswordLength: PASSWORD_LENGTH.min, maxPasswordLength: PASSWORD_LENGTH.max },
    // A session is not renewed by use, since loaders cannot all pass on a new cookie.
    session: { expiresIn: 30 * 24 * 60 * 60, disableSessionRefresh: true },
    telemetry: { enabled: false },
    logger: { disabled: true },
    advanced: { cookiePrefix: 'mapwright', useSecureCookies: origin.startsWith('https:') },
  });
}

export type Auth = ReturnType<typeof createAuth>;
