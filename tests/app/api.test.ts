import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { csv, mappingOf, PEOPLE, person } from '../support/documents';
import { testFolders } from '../support/engine';
import { apiAt, bearer, colleagueOf, mapwright, NONE, testServer, tokenOf } from '../support/team';

const { server, admin } = await testServer();
const token = await tokenOf(admin, { name: 'Nightly' });
const api = apiAt(server.origin, bearer(token));
const folder = testFolders();
await api('PUT', '/ontology', { ontology: PEOPLE, baseRevision: 0 });

test('the OpenAPI document is a valid one', async () => {
  expect(await new Validator().validate((await apiAt(server.origin)('GET', '/openapi.json')).body)).toEqual({
    valid: true,
  });
});

test('every refusal has a kind, a message and the kind’s status', async () => {
  const answers = [
    await api('POST', '/loads', { isTrail: true }),
    await api('GET', '/loads?page=first'),
    await api('PUT', '/ontology', '{'),
    await api('PUT', '/ontology', { ontology: PEOPLE, baseRevision: 0 }),
    await api('GET', '/mappings/none'),
    await api('GET', '/nothing'),
    await api('DELETE', '/ontology'),
    await api('POST', '/mappings', 'x'.repeat(5_000_001)),
  ];
  expect(answers.map(({ status, body }) => `${status} ${body.kind} ${body.message}`)).toEqual(
    [
      /^400 invalid Unknown field “isTrail”. Did you mean “isTrial”/,
      /^400 invalid page:/,
      /^400 invalid .*JSON/,
      /^409 stale/,
      /^404 missing/,
      /^404 missing/,
      /^405 invalid .*GET, PUT/,
      /^413 too_large/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('a form is told a field’s problem as a sentence, and a program also which field it is', async () => {
  await expect(admin.command('renameWorkspace', { name: ' ' })).rejects.toThrow(
    '"message":"The workspace needs a name."',
  );
  await expect(admin.command('renameWorkspace', { name: 1 })).rejects.toThrow('"message":"name: ');
  expect((await api('PUT', '/workspace/name', { name: ' ' })).body.message).toBe('name: The workspace needs a name.');
});

test('one command uploads a file and loads it, and its status tells cron how that went', async () => {
  const people = (count) =>
    csv('id', ...Array.from({ length: count }, (_, index) => `P${String(index).padStart(2, '0')}`));
  const root = folder({
    '2024-01-31.csv': people(60),
    '2024-02-29.csv': people(3),
    'late.csv': people(61),
    'other.csv': csv('name', 'x'),
  });
  const upload = (name, ...more) =>
    mapwright(['upload', join(root, name), '--source', 'hr', '--url', server.origin, ...more], {
      MAPWRIGHT_TOKEN: token,
    });
  await api('POST', '/mappings', { mapping: mappingOf('hr', { nodes: [person()], fileType: 'temporal' }) });
  expect(await upload('2024-01-31.csv', '--load')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Version 1: 60 nodes'),
  });
  expect(await upload('2024-01-31.csv', '--load')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/already\nNothing has changed/),
  });
  expect((await upload('late.csv', '--date', '2025-03-31T23:30:00-05:00')).stderr).toContain('Give the date as');
  expect(await upload('late.csv', '--date', '2024-01-31')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('replace or to add'),
  });
  expect(
    JSON.parse((await upload('late.csv', '--date', '2024-01-31', '--replace', '--load', '--json')).stdout).version
      .nodes,
  ).toBe(61);
  for (const _again of [1, 2])
    expect(await upload('2024-02-29.csv', '--load')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Version 3 waits for approval'),
    });
  expect(await upload('other.csv', '--load')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('has no column “id”'),
  });
  expect(
    await mapwright(['upload', join(root, 'late.csv'), '--source', 'hr', '--url', server.origin], {
      MAPWRIGHT_TOKEN: 'mw_wrong',
    }),
  ).toMatchObject({ status: 1, stderr: 'The token is unknown, revoked or expired.\n' });

  const pages = await Promise.all(
    [1, 2, 3].map(async (page) => (await api('GET', `/graph/rows?name=Person&size=50&page=${page}`)).body),
  );
  expect(pages.map(({ rows, total }) => [rows.length, total])).toEqual([
    [50, 61],
    [11, 61],
    [0, 61],
  ]);
  expect((await api('GET', '/audit?action=source.add-file')).body.rows[0]).toMatchObject({
    author: 'Admin',
    token: 'Nightly',
    subject: 'other.csv',
  });
  expect(server.log()).not.toContain(token);
});

test('a token that may only bring data is told of a misspelt source, and of what it lacks', async () => {
  const narrow = await tokenOf(admin, { isAdmin: false, grants: { ...NONE, data: 'write' } });
  const run = async (...args) =>
    (await mapwright([...args, '--url', server.origin], { MAPWRIGHT_TOKEN: narrow })).stderr;
  expect(await run('upload', join(folder({ 'a.csv': 'id\nA' }), 'a.csv'), '--source', 'hrr')).toMatch(
    /^There is no source “hrr”, and creating one needs write access to data sources/,
  );
  expect(await run('export', folder())).toMatch(/read access to ontology for that. Use a token that has it/);
  expect((await apiAt(server.origin, bearer(narrow))('GET', '/audit')).body.message).toMatch(
    /Use a token.*Administrator/,
  );
});

test('with --replace a date has just the files that are given, also where some are stored already', async () => {
  const root = folder({ 'a.csv': 'id\nA', 'b.csv': 'id\nB', 'c.csv': 'id\nC' });
  const flags = ['--source', 'parts', '--date', '2024-01-31', '--replace', '--url', server.origin];
  const replaceWith = async (...names) => {
    const paths = names.map((name) => join(root, name));
    const { stderr } = await mapwright(['upload', ...paths, ...flags], { MAPWRIGHT_TOKEN: token });
    return [(await api('GET', '/files?source=parts')).body.map(({ name }) => name).sort(), stderr];
  };
  await replaceWith('a.csv', 'b.csv');
  expect((await replaceWith('a.csv', 'c.csv'))[0]).toEqual(['a.csv', 'c.csv']);
  expect((await replaceWith('c.csv'))[0]).toEqual(['c.csv']);
  expect(await replaceWith('c.csv')).toEqual([['c.csv'], 'c.csv: in parts already\n']);
});

test('of twenty people who save one mapping at once, one wins each round and the others are told', async () => {
  const people = [];
  for (let count = 0; count < 20; count += 1) people.push(await colleagueOf(admin, `Editor ${count}`));
  const { id } = (
    await api('POST', '/mappings', { mapping: mappingOf('shared', { nodes: [person()], description: '' }) })
  ).body;
  let waiting = people;
  while (waiting.length) {
    const { mapping, revision } = (await api('GET', `/mappings/${id}`)).body;
    const answers = await Promise.all(
      waiting.map(({ cookie, account }) =>
        apiAt(server.origin, { cookie })('PUT', `/mappings/${id}`, {
          revision,
          mapping: { ...mapping, description: `${mapping.description}${account.name};` },
        }),
      ),
    );
    const winners = waiting.filter((_, index) => answers[index].status === 200);
    expect(winners).toHaveLength(1);
    for (const { status, body } of answers.filter((answer) => answer.status !== 200))
      expect([status, body.message]).toEqual([
        409,
        expect.stringContaining(`${winners[0].account.name} saved this mapping`),
      ]);
    waiting = waiting.filter((one) => one !== winners[0]);
  }
  const { mapping, revision } = (await api('GET', `/mappings/${id}`)).body;
  expect([revision, mapping.description.split(';').filter(Boolean).sort()]).toEqual([
    21,
    people.map(({ account }) => account.name).sort(),
  ]);
  expect((await api('DELETE', `/mappings/${id}?revision=20`)).status).toBe(409);
  expect((await api('DELETE', `/mappings/${id}?revision=21`)).status).toBe(204);
});
