import { createHash } from 'node:crypto';
import { ALL_GRANTS } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Runtime } from '../runtime/runtime';
import type { NewAccount } from './account-form';
import { createAccount } from './sign-in';

export const hashToken = (token: string): string => createHash('sha256').update(token).digest('hex');

export function requireSetupToken({ setupToken }: Runtime, token: string): void {
  if (setupToken && hashToken(token) === hashToken(setupToken)) return;
  const reason = setupToken
    ? 'This is not the current link. Use the one that the server printed when it last started.'
    : 'This link has been used.';
  throw new Refusal(reason, 'forbidden');
}

/** Creates the first workspace and its administrator, once. Gives the headers that sign them in. */
export async function createFirstAdmin(runtime: Runtime, token: string, account: NewAccount): Promise<Headers> {
  requireSetupToken(runtime, token);
  runtime.setupToken = undefined;
  try {
    const { userId, cookies } = await createAccount(runtime, account);
    const admin = { userId, isAdmin: true, grants: JSON.stringify(ALL_GRANTS) };
    await runtime.db.workspace.create({ data: { name: 'Main', members: { create: admin } } });
    return cookies;
  } catch (error) {
    runtime.setupToken = token;
    throw error;
  }
}
