import { afterAll, expect, test } from 'vitest';
import { startPostgres } from '~/bench/servers/postgres';
import { connectionSchema } from '~/engine/model/connection';
import { readDatabase } from '~/engine/pull/postgres';
import { person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const postgres = await startPostgres();
afterAll(() => postgres.stop());
const newWorkspace = await testWorkspaces({ allowedAddresses: ['127.0.0.1/32'] });
const { password: secret, ...login } = postgres.login;
const connectionTo = (text, more = {}) => ({
  kind: 'postgres',
  ...login,
  tls: 'encrypt',
  reads: /\s/.test(text) ? 'query' : 'table',
  text,
  ...more,
});

await postgres.query(`CREATE SCHEMA hr; CREATE TABLE "Odd Name" AS SELECT 1 AS id; CREATE SEQUENCE counter;
  CREATE TABLE hr.staff (id text, "Pay" numeric, born date, big bigint, tags text[], extra json, changed timestamptz);
  INSERT INTO hr.staff VALUES
    ('007', 1234.50, '1990-02-03', 9007199254740993, '{a,b}', E'{"a":\\n1}', '2024-01-01 10:00:00.000001+00'),
    ('B', NULL, NULL, NULL, NULL, NULL, NULL)`);

test('a table’s values arrive exactly, and load; later pulls bring only what is new', async () => {
  const admin = await newWorkspace();
  const { batches } = await admin.pull('hr', connectionTo('hr.staff', { timestampField: 'changed' }), { secret });
  expect(batches[0][0]).toEqual({
    id: '007',
    pay: '1234.50',
    born: '1990-02-03',
    big: '9007199254740993',
    tags: '["a","b"]',
    extra: '{"a":1}',
    changed: '2024-01-01T19:00:00.000001+09:00',
  });
  expect((await admin.pull('hr')).records).toBe(0);
  await postgres.query(
    `INSERT INTO hr.staff (id, changed) VALUES ('Same', '2024-01-01 10:00:00.000001+00'), ('Later', now()), ('Undated', NULL)`,
  );
  expect((await admin.pull('hr')).batches[1].map(({ id }) => id)).toEqual(['Same', 'Later', 'Undated']);
  await admin.addMapping('hr', { nodes: [person('pay', 'born')] });
  expect(await admin.load()).toMatchObject({ state: 'done', version: { number: 1 } });
});

test('a query gives all its rows, and one that fails halfway stores no batch', async () => {
  const admin = await newWorkspace();
  const series = (expression) =>
    connectionTo(`SELECT ${expression} AS n FROM generate_series(1, 12000) AS i -- all\n; -- done`);
  expect((await admin.pull('all', series('i'), { secret })).records).toBe(12_000);
  expect(await admin.pull('half', series('1 / (11000 - i)'), { secret })).toMatchObject({
    failure: 'PostgreSQL says: division by zero',
    files: [],
  });
});

const firstRows = async (text, more = {}, access = {}) => {
  const chunks = readDatabase(connectionSchema.parse(connectionTo(text, more)), {
    secret,
    allowed: ['127.0.0.1/32'],
    ...access,
  });
  for await (const rows of chunks) return rows;
};

test('a float keeps all its digits where the server is set to round them', async () => {
  await postgres.query('CREATE DATABASE rounding');
  await postgres.query('ALTER DATABASE rounding SET extra_float_digits = 0');
  expect(await firstRows('SELECT 0.1::float8 + 0.2 AS n', { database: 'rounding' })).toMatchObject([
    { json: '{"n":0.30000000000000004}' },
  ]);
});

test('a table’s name is only ever a name', async () => {
  expect(await firstRows('Odd Name', { reads: 'table', host: 'localhost' })).toMatchObject([{ json: '{"id":1}' }]);
  await expect(firstRows('hr.staff; DROP TABLE hr.staff', { reads: 'table' })).rejects.toThrow(/name syntax|no table/);
});

test.each([
  ['a write', ["SELECT nextval('counter')"], 'read-only transaction'],
  [
    'a second statement',
    ['SELECT 1) AS a; COMMIT; DROP TABLE "Odd Name"; SELECT * FROM (SELECT 1'],
    'multiple commands',
  ],
  ['two columns of one name', ['SELECT 1 AS id, 2 AS id'], 'two columns the name “id”'],
  ['a missing table', ['nowhere'], 'no table or view “nowhere”'],
  ['a missing timestamp', ['hr.staff', { timestampField: 'Changed' }], 'Did you mean “changed”?'],
  ['a wrong password', ['hr.staff', {}, { secret: 'wrong' }], 'password authentication failed'],
  ['a certificate that nobody vouches for', ['hr.staff', { tls: 'verify' }], /self.signed certificate/],
  ['a private address', ['hr.staff', {}, { allowed: [] }], 'private or local'],
  ['a private name', ['hr.staff', { host: 'localhost' }, { allowed: [] }], 'private or local'],
])('%s is refused', (_, given, message) => expect(firstRows(...given)).rejects.toThrow(message));

test('the server’s own PGPASSWORD is never sent', async () => {
  process.env.PGPASSWORD = secret;
  await expect(firstRows('hr.staff', {}, { secret: '' })).rejects.toThrow(/password/);
  delete process.env.PGPASSWORD;
});
