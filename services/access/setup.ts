import { hashPassword } from 'better-auth/crypto';
import { Refusal } from '../../engine/model/refusal';
import type { Runtime } from '../runtime/runtime';
import { hashToken } from '../secrets';
import type { NewAccount } from './account-form';
import { createAccount, startSession } from './sign-in';
import { addWorkspace } from './workspaces';

export const needsSetup = async ({ db }: Runtime): Promise<boolean> => (await db.member.count()) === 0;

export async function requireSetupToken(runtime: Runtime, token: string): Promise<void> {
  if (!(await needsSetup(runtime))) throw new Refusal('This link has been used.', 'forbidden');
  if (hashToken(token) !== hashToken(runtime.setupToken))
    throw new Refusal(
      'This is not the current link. Use the one that the server printed when it last started.',
      'forbidden',
    );
}

/** Creates the first workspace and its administrator, once. Gives the headers that sign them in. */
export async function createFirstAdmin(runtime: Runtime, token: string, account: NewAccount): Promise<Headers> {
  await requireSetupToken(runtime, token);
  const hash = await hashPassword(account.password);
  const userId = await runtime.db.$transaction(async (tx) => {
    if (await tx.member.count()) throw new Refusal('This link has been used.', 'forbidden');
    const id = await createAccount(tx, account, hash);
    // Only whoever runs the server has the link, so nobody can have taken this address from its owner.
    await tx.user.update({ where: { id }, data: { emailVerified: true } });
    await addWorkspace(tx, 'Main', { userId: id, name: account.name });
    return id;
  });
  return startSession(runtime, userId);
}
