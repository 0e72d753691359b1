// The built server, over HTTP.
import { execFileSync } from 'node:child_process';
import { afterAll, expect, test } from 'vitest';
import { ADMIN, Client, startServer } from '~/bench/server';
import { csv, mappingOf, PEOPLE, person } from '../support/documents';

let server = await startServer();
afterAll(() => server.stop());
const admin = await Client.signedInAt(server.setupLink);
const visitor = new Client(server.origin);

test('it listens on loopback, and two addresses need no sign-in', async () => {
  expect(server.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await visitor.fetch('/healthz')).status).toBe(200);
  expect((await (await visitor.fetch('/api/v1/openapi.json')).json()).openapi).toBe('3.1.0');
});

test('the setup link works once, and nobody can sign up by themselves', async () => {
  const intruder = { ...ADMIN, email: 'second@example.com' };
  await expect(Client.signedInAt(server.setupLink, intruder)).rejects.toThrow();
  await expect(Client.signedInAt(`${server.origin}/api/auth/sign-up/email`, intruder)).rejects.toThrow();
  await expect(
    Client.signedInAt(`${server.origin}/sign-in`, { ...ADMIN, password: 'not the password' }),
  ).rejects.toThrow();
});

test('sign-in leads only to our own pages', async () => {
  const after = async (next) =>
    (
      await visitor.fetch(`/sign-in?${new URLSearchParams({ next })}`, {
        method: 'POST',
        body: new URLSearchParams(ADMIN),
      })
    ).headers.get('location');
  expect([await after('/loads?page=2'), await after('//example.com'), await after('/\\example.com')]).toEqual([
    '/loads?page=2',
    '/',
    '/',
  ]);
});

test('a request from another site, an oversized one and a malformed one are refused plainly', async () => {
  const post = async (init) =>
    (await admin.fetch('/commands/startLoad', { method: 'POST', body: '{}', ...init })).status;
  expect([
    await post({ headers: { origin: 'https://example.com' } }),
    await post({ body: 'x'.repeat(5_000_001) }),
    await post({ body: '{' }),
  ]).toEqual([403, 413, 400]);
});

test('a form is taken from our own pages, even behind a TLS proxy, and from no others', async () => {
  const statusesWith = (headers) =>
    Promise.all(
      ['/sign-in', '/sign-in.data'].map(
        async (path) =>
          (await visitor.fetch(path, { method: 'POST', headers, body: new URLSearchParams(ADMIN) })).status,
      ),
    );
  expect(await statusesWith({ origin: 'https://graph.example.com', 'sec-fetch-site': 'same-origin' })).toEqual([
    302, 202,
  ]);
  expect(await statusesWith({ origin: 'https://example.com', 'sec-fetch-site': 'cross-site' })).toEqual([403, 403]);
  expect(await statusesWith({ origin: 'https://example.com' })).toEqual([403, 403]);
  expect(await statusesWith({ origin: 'null' })).toEqual([403, 403]);
});

test('pages carry a policy that allows only our own scripts and styles', async () => {
  const policy = (await visitor.fetch('/sign-in')).headers.get('content-security-policy');
  expect(policy).toMatch(
    /^default-src 'none';script-src 'self' 'nonce-[^']+';style-src 'self' 'nonce-[^']+';.*frame-ancestors 'none'/,
  );
});

test('another site cannot use a session for the API, even to read', async () => {
  expect((await admin.fetch('/api/v1/project', { headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(403);
});

test('the migrations make the schema', () => {
  expect(String(execFileSync(process.execPath, ['scripts/schema-diff.js']))).toBe('');
});

test('what was acknowledged survives a kill, and a load that was under way finishes after it', async () => {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const { id } = await admin.upload('a.csv', csv('id', 'A', 'B'));
  await admin.command('saveMapping', {
    mapping: mappingOf('hr', { nodes: [person()] }),
    attachment: { id, name: 'a.csv' },
  });
  const loadId = await admin.command('startLoad');
  await server.kill('SIGKILL');

  server = await startServer({ dataFolder: server.dataFolder });
  expect(server.setupLink).toBeUndefined();
  const again = new Client(server.origin, admin.cookie);
  await expect
    .poll(async () => (await again.data(`/loads/${loadId}`, 'loads.$id')).version?.nodes, { timeout: 30_000 })
    .toBe(2);
});
