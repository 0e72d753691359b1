// The server as whoever runs it meets it.

import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createClient } from '@libsql/client';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, Client, startServer } from '~/bench/server';
import { entriesIn } from '~/engine/folder/zip';
import { databaseUrl } from '~/services/runtime/database';
import { readSettings } from '~/services/runtime/settings';
import { testFolders } from '../support/engine';
import { ADMINISTRATOR, bearer, mapwright, testServer } from '../support/team';

const METRICS = 'a-token-for-prometheus';
const env = {
  MAPWRIGHT_URL: 'https://graph.example.org',
  MAPWRIGHT_METRICS_TOKEN: METRICS,
  MAPWRIGHT_SECRET: 's'.repeat(32),
};
const { server, admin } = await testServer({ env });
const folder = testFolders();

const statusFor = (host) =>
  new Promise((done) =>
    request(`${server.origin}/sign-in`, { headers: { host } }, (response) => done(response.resume().statusCode)).end(),
  );
const signInFrom = (address, account) =>
  fetch(`${server.origin}/sign-in`, {
    method: 'POST',
    redirect: 'manual',
    headers: { 'x-forwarded-for': address },
    body: new URLSearchParams(account),
  });

test('settings are checked before anything starts, and each bad one is named', async () => {
  const data = join(folder(), 'data');
  const { status, stderr } = await mapwright(['serve', '--port', '0', '--data', data], {
    MAPWRIGHT_URL: 'example.org/path',
    MAPWRIGHT_MEMORY_LIMIT: 'lots',
  });
  expect([status, existsSync(data), stderr]).toEqual([
    1,
    false,
    expect.stringMatching(/^MAPWRIGHT_URL: .*\nMAPWRIGHT_MEMORY_LIMIT: /),
  ]);
  expect(() => readSettings({ MAPWRIGHT_OIDC_ISSUER: 'https://id.example.org' })).toThrow('needs both');
  expect(() => readSettings({ MAPWRIGHT_OIDC_ISSUER: 'http://id.example.org', MAPWRIGHT_OIDC_CLIENT_ID: 'a' })).toThrow(
    'https',
  );
  expect(readSettings({ MAPWRIGHT_PROXYS: '1' }).warnings).toEqual([
    'MAPWRIGHT_PROXYS is no setting. Did you mean “MAPWRIGHT_PROXIES”?',
  ]);
});

test('it answers only to its own names', async () => {
  expect(
    await Promise.all(
      ['graph.example.org', 'localhost:1', '[::1]', 'other.example.org', 'localhost.example.org'].map(statusFor),
    ),
  ).toEqual([200, 200, 200, 403, 403]);
});

test('behind a proxy, cookies are secure and each client has its own limit on signing in', async () => {
  const wrong = await Promise.all(
    Array.from({ length: 32 }, (_, index) =>
      signInFrom(`198.51.100.${index}, 192.0.2.1`, { email: `${index}@example.com` }),
    ),
  );
  expect(wrong.filter(({ status }) => status === 429)).toHaveLength(2);
  const { headers } = await signInFrom('192.0.2.2', ADMIN);
  expect([headers.getSetCookie()[0], headers.get('strict-transport-security')]).toEqual([
    expect.stringMatching(/^__Secure-.*HttpOnly; Secure; SameSite=Lax/),
    expect.stringContaining('max-age'),
  ]);
});

test('secrets are in no file, log, answer or export; the log is JSON; metrics count requests and jobs', async () => {
  const secret = 'zz-very-secret-value';
  await admin.command('saveModel', { baseUrl: server.origin, apiKey: secret, model: 'm' });
  await admin.command('saveDestination', {
    secret,
    destination: { kind: 'neo4j', name: 'Graph', host: 'graph.example.org', database: 'neo4j', user: 'neo4j' },
  });
  const id = await admin.command('saveConnection', {
    name: 'api',
    secret,
    connection: { kind: 'api', url: `${server.origin}/api/v1/me`, credentials: 'bearer' },
  });
  await expect
    .poll(async () => (await admin.command('getSource', { id })).connection.lastPull.state, { timeout: 30_000 })
    .toBe('failed');
  const invitation = await admin.command('invite', { email: 'a@example.com', ...ADMINISTRATOR });
  await admin.fetch(`/join/${invitation}`);
  const exported = unzipSync(Buffer.from(await (await admin.fetch('/api/v1/project?withData=true')).arrayBuffer()));
  const answers = await Promise.all(
    ['getSettings', 'listDestinations', 'listAudit', 'getSource'].map((name) => admin.command(name, { id })),
  );
  const texts = [
    server.log(),
    JSON.stringify(answers),
    ...Object.values(exported),
    ...[...(await entriesIn(server.dataFolder)).values()].map(({ path }) => readFileSync(path)),
  ];
  for (const hidden of [secret, invitation, ADMIN.password, env.MAPWRIGHT_SECRET, server.setupLink.split('/').at(-1)])
    expect(
      texts.filter((text) => Buffer.from(text).includes(hidden)),
      hidden,
    ).toEqual([]);
  expect(
    server
      .log()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toContainEqual(expect.objectContaining({ level: 'info', path: '/join/…', status: 200 }));
  const metrics = await (await fetch(`${server.origin}/metrics`, { headers: bearer(METRICS) })).text();
  expect(metrics).toMatch(/^mapwright_request_seconds_count\{area="commands",status="200"\} \d+$/m);
  expect(metrics).toContain('mapwright_job_seconds_count{kind="pull",state="failed"} 1');
});

test('a second server on one folder is refused at once', async () => {
  expect(await mapwright(['serve', '--port', '0', '--data', server.dataFolder])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^Another Mapwright server is using .*\.\n$/),
  });
});

test('a stop lets an upload finish; then the operator can reset a password, and newer data is refused untouched', async () => {
  const own = await startServer();
  onTestFinished(own.stop);
  const overTls = await fetch(own.setupLink, {
    method: 'POST',
    redirect: 'manual',
    headers: { 'x-forwarded-proto': 'https' },
    body: new URLSearchParams(ADMIN),
  });
  const [cookie] = overTls.headers.getSetCookie();
  expect(cookie).toContain('; Secure');
  const upload = request(`${own.origin}/api/v1/uploads?name=a.csv`, {
    method: 'POST',
    headers: { cookie: cookie.split(';')[0], expect: '100-continue' },
  });
  upload.flushHeaders();
  await once(upload, 'continue');
  const stopped = own.kill();
  await expect
    .poll(() =>
      fetch(`${own.origin}/healthz`).then(
        () => 'open',
        () => 'closed',
      ),
    )
    .toBe('closed');
  const [response] = await once(upload.end('id\nA\n'), 'response');
  await stopped;
  expect([response.statusCode, own.log()]).toEqual([200, expect.stringMatching(/"msg":"Stopped"\}\n$/)]);

  const { stdout } = await mapwright(['reset-password', ADMIN.email, '--data', own.dataFolder]);
  const again = await startServer({ dataFolder: own.dataFolder });
  const client = await Client.signedInAt(again.origin + new URL(stdout).pathname, {
    password: 'a password to remember',
  });
  expect((await client.command('me')).email).toBe(ADMIN.email);
  await again.kill();

  const database = createClient({ url: databaseUrl(own.dataFolder) });
  await database.execute("INSERT INTO _migrations VALUES ('9999_later.sql')");
  database.close();
  expect(await mapwright(['serve', '--port', '0', '--data', own.dataFolder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('written by a newer Mapwright'),
  });
});
