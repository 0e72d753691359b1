import { afterAll, expect, test } from 'vitest';
import { ADMIN, Client } from '~/bench/server';
import { startProvider } from '../support/oidc';
import { colleagueOf, NONE, testServer } from '../support/team';

const provider = await startProvider();
afterAll(provider.stop);
const { server, admin } = await testServer({ env: provider.env });
const READER = { isAdmin: false, grants: { ...NONE, data: 'read' } };

/** Goes to the provider and back as a browser would. Gives who is signed in then, or the refusal. */
async function signInAs(claims, { query = '', change = (url) => url, keepsCookie = true } = {}) {
  provider.claims = claims;
  const leaving = await fetch(`${server.origin}/oidc/start?${query}`, { redirect: 'manual' });
  const callback = (await fetch(leaving.headers.get('location'), { redirect: 'manual' })).headers.get('location');
  const cookie = keepsCookie ? leaving.headers.getSetCookie()[0].split(';')[0] : '';
  const back = await fetch(change(callback), { redirect: 'manual', headers: { cookie } });
  const session = back.headers.getSetCookie().find((one) => one.includes('session_token'));
  return session
    ? { ...(await new Client(server.origin, session.split(';')[0]).command('me')), next: back.headers.get('location') }
    : `${back.status} ${await back.text()}`;
}

const verified = (sub, email) => ({ sub, email, email_verified: true, name: sub });

test('only an invited person gets in, with the invitation’s grants, and is known afterwards by their subject', async () => {
  expect(await signInAs(verified('one', 'one@example.com'))).toMatch(/^403 .*has not been invited/s);
  await admin.command('invite', { email: 'one@example.com', ...READER });
  const member = await signInAs(verified('one', 'One@Example.com'), { query: 'next=/explore' });
  expect(member).toMatchObject({ ...READER, name: 'one', email: 'one@example.com', next: '/explore' });
  expect(await signInAs(verified('one', 'renamed@example.com'), { query: 'next=//example.com' })).toMatchObject({
    userId: member.userId,
    next: '/',
  });
  await admin.command('removeMember', { id: member.userId });
  expect(await signInAs(verified('one', 'one@example.com'))).toMatch(/^403/);
});

test('an address that the provider does not vouch for opens no account, and needs the invitation’s link', async () => {
  expect(await signInAs({ sub: 'claimer', email: ADMIN.email })).toMatch(/^403 .*does not vouch/s);
  const query = `invitation=${await admin.command('invite', { email: 'two@example.com', ...READER })}`;
  expect(await signInAs({ sub: 'two', email: 'two@example.com', email_verified: false })).toMatch(/^403/);
  expect(await signInAs(verified('other', 'other@example.com'), { query })).toMatch(/^403 .*is for two@example.com/s);
  expect(await signInAs({ sub: 'two', email: 'two@example.com' }, { query })).toMatchObject({
    email: 'two@example.com',
  });
});

test('an existing account is joined to its identity, and a password that an inviter could have chosen goes', async () => {
  const { account, cookie, userId } = await colleagueOf(admin, 'Three');
  expect(await signInAs(verified('three', account.email))).toMatchObject({ userId });
  await expect(Client.signedInAt(`${server.origin}/sign-in`, account)).rejects.toThrow();
  await expect(new Client(server.origin, cookie).command('me')).rejects.toThrow('401');
  expect(await signInAs(verified('first', ADMIN.email))).toMatchObject({ isAdmin: true });
  await Client.signedInAt(`${server.origin}/sign-in`);
});

test('a password from one administrator’s reset does not follow someone into another workspace', async () => {
  const [claims, founder] = [verified('four', 'four@example.com'), await colleagueOf(admin, 'Founder')];
  await admin.command('invite', { email: claims.email, ...READER });
  const reset = await admin.command('resetPassword', { id: (await signInAs(claims)).userId });
  const chosen = await Client.signedInAt(`${server.origin}/reset/${reset}`);
  await founder.command('createWorkspace', { name: 'Second' });
  await signInAs(claims, {
    query: `invitation=${await founder.command('invite', { email: claims.email, ...READER })}`,
  });
  await expect(chosen.command('me')).rejects.toThrow('401');
  await expect(Client.signedInAt(`${server.origin}/sign-in`, { ...ADMIN, email: claims.email })).rejects.toThrow();
});

test('an answer for another browser, attempt or client signs nobody in', async () => {
  const claims = verified('first', ADMIN.email);
  const answers = [
    await signInAs(claims, { keepsCookie: false }),
    await signInAs(claims, { change: (url) => url.replace('state=', 'state=x') }),
    await signInAs({ ...claims, nonce: 'another' }),
    await signInAs({ ...claims, aud: 'another' }),
    await signInAs({ ...claims, exp: 1 }),
  ];
  for (const answer of answers) expect(answer).toMatch(/^403/);
  expect(server.log()).not.toContain(provider.env.MAPWRIGHT_OIDC_CLIENT_SECRET);
});
