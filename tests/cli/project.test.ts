// A workspace to a project folder and back, through the commands.

import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { entriesIn } from '~/engine/folder/zip';
import { csv, link, PEOPLE, person, team } from '../support/documents';
import { projectFiles, testFolders } from '../support/engine';
import { fillWithHistory } from '../support/full-workspace';
import { apiAt, bearer, graphOf, linesByFile, mapwright, testServer, tokenOf } from '../support/team';

const { server, admin } = await testServer();
const folder = testFolders();

async function withToken() {
  const token = await tokenOf(admin);
  return {
    api: apiAt(server.origin, bearer(token)),
    run: (...args) => mapwright(args, { MAPWRIGHT_URL: server.origin, MAPWRIGHT_TOKEN: token }),
  };
}
const newWorkspace = () => admin.command('createWorkspace', { name: randomUUID() }).then(withToken);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const edit = (path, change) => writeFileSync(path, JSON.stringify(change(readJson(path))));

test('with its data, an export builds, and imports as, the graph that the workspace has', async () => {
  const { api, run } = await withToken();
  await fillWithHistory(admin);
  const [root, out] = [join(folder(), 'project'), folder()];
  const expected = await graphOf(api);
  expect(Object.values(expected).map((lines) => lines.length > 0)).toEqual([true, true, true, true]);
  expect((await run('export', root, '--with-data')).status).toBe(0);
  expect(await run('build', root, '--out', out, '--format', 'jsonl')).toMatchObject({ status: 0 });
  expect(linesByFile((name) => readFileSync(join(out, name)))).toEqual(expected);
  expect(await run('import', root)).toMatchObject({ status: 0, stdout: '' });

  const ajv = new Ajv({ strict: false, validateFormats: false });
  for (const { path } of (await entriesIn(root)).values()) {
    const document = path.endsWith('.json') && !path.includes('schemas') && readJson(path);
    if (document)
      expect(
        ajv.validate(readJson(join(dirname(path), document.$schema ?? 'schemas/rules.json')), document),
        path,
      ).toBe(true);
  }
  expect(
    ajv.validate(readJson(join(root, 'schemas/mapping.json')), { name: 'a', source: 'a', filetype: 'temporal' }),
  ).toBe(false);

  const copy = await newWorkspace();
  expect(await copy.run('import', root, '--apply')).toMatchObject({ status: 0 });
  await admin.load();
  expect(await graphOf(copy.api)).toEqual(expected);
  expect(await copy.run('import', root)).toMatchObject({ status: 0, stdout: '' });
});

test('a folder in git has no cell, passes the check, and applies only the differences that were shown', async () => {
  const { api, run } = await newWorkspace();
  const staff = { nodes: [person('name'), team()], relations: [link('IN')] };
  const start = folder(
    projectFiles({
      hr: [staff, { '2024-01-01.csv': csv('id,name,team,job', 'A,zzAna,T,Cook') }],
      spare: [{ nodes: [team()] }, { 'a.csv': 'team\nU' }],
    }),
  );
  expect((await run('import', start, '--apply')).stdout).toContain(
    'add: Source “hr”\n  Add 2024-01-01.csv, 1 record of 2024-01-01.',
  );
  const [{ id }] = (await api('GET', '/mappings')).body.rows;
  const { mapping } = (await api('GET', `/mappings/${id}`)).body;
  mapping.columns[1].samples = ['zzAna'];
  await api('PUT', `/mappings/${id}`, { mapping, revision: 1 });

  const root = folder();
  await run('export', root);
  expect([...(await entriesIn(root)).values()].filter(({ path }) => readFileSync(path).includes('zzAna'))).toEqual([]);
  expect([(await run('check', root)).status, (await run('export', root)).status]).toEqual([0, 1]);

  edit(join(root, 'ontology.json'), (ontology) =>
    JSON.parse(JSON.stringify(ontology).replace('"name":"job"', '"name":"title"')),
  );
  edit(join(root, 'mappings/hr.json'), (hr) => ({ ...hr, name: 'Staff', nodes: [person('name', 'job'), team()] }));
  rmSync(join(root, 'mappings/spare.json'));
  expect((await run('check', root)).status).toBe(1);
  expect(await run('import', root, '--apply')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Mapping “Staff”: .*“job”/),
  });

  edit(join(root, 'mappings/hr.json'), (hr) => ({ ...hr, nodes: [person('name', { title: 'job' }), team()] }));
  const { changes, digest } = JSON.parse((await run('import', root, '--json')).stdout);
  expect(changes.map(({ action, subject }) => `${action} ${subject}`)).toEqual([
    'change Ontology',
    'change Mapping “Staff”',
    'delete Mapping “spare”',
  ]);
  expect([changes[0].details[0], (await api('GET', '/ontology')).body.revision]).toEqual([
    expect.stringMatching(/^Rename/),
    1,
  ]);
  await api('PUT', '/settings/tenant', { tenantCode: 'PT' });
  expect(await run('import', root, '--apply', digest)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nothing was applied'),
  });
  await api('PUT', '/settings/tenant', { tenantCode: '' });
  expect((await run('import', root, '--apply', digest)).status).toBe(0);
  expect((await api('GET', `/mappings/${id}`)).body).toMatchObject({
    status: 'valid',
    mapping: { name: 'Staff', columns: expect.arrayContaining([expect.objectContaining({ samples: ['zzAna'] })]) },
  });
  await run('export', root, '--overwrite');
  expect(readdirSync(join(root, 'mappings'))).toEqual(['Staff.json']);
});

test('a folder’s transformer and layout hold for later uploads, an edited file replaces itself, and a deletion is carried once', async () => {
  const [first, second] = [await newWorkspace(), await newWorkspace()];
  const notes = { nodes: [{ id: 'note', entity: 'Note', action: 'create', properties: { text: { column: 'text' } } }] };
  const ontology = { entities: [{ name: 'Note', properties: [{ name: 'text', type: 'text' }] }] };
  const mask = { 'transformers/mask.js': 'const transform = (r) => ({ text: r.text[0] + "…" })' };
  const root = folder(
    projectFiles(
      { notes: [notes, { '2024-01-01.csv': 'a\ntext\nOld' }, { transformer: 'mask', headerRow: 2 }] },
      ontology,
      mask,
    ),
  );
  const texts = async ({ api }) => {
    const { id } = (await api('POST', '/loads')).body;
    await expect.poll(async () => (await api('GET', `/loads/${id}`)).body.state, { timeout: 60_000 }).toBe('done');
    return (await api('GET', '/graph/rows?name=Note')).body.rows.map(({ cells }) => cells[0]);
  };
  const { digest } = JSON.parse((await first.run('import', root, '--json')).stdout);
  await first.run('import', root, '--apply');
  writeFileSync(join(root, 'sources/notes/2024-01-01.csv'), 'a\ntext\nNew');
  expect((await second.run('import', root, '--apply', digest)).status).toBe(1);
  expect((await first.run('import', root, '--apply')).stdout).toContain('Exclude the stored 2024-01-01.csv');
  expect(await texts(first)).toEqual(['N…']);
  expect((await first.run('export', root, '--with-data', '--overwrite')).status).toBe(1);

  const exported = folder();
  await first.run('export', exported);
  await second.run('import', exported, '--apply');
  await second.run('upload', join(root, 'sources/notes/2024-01-01.csv'), '--source', 'notes');
  expect(await texts(second)).toEqual(['N…']);

  await first.api('DELETE', `/mappings/${(await first.api('GET', '/mappings')).body.rows[0].id}?revision=1`);
  writeFileSync(join(exported, 'sources/README.md'), 'Ours');
  writeFileSync(join(exported, 'sources/notes/batches'), '');
  expect(await first.run('export', exported, '--with-data', '--overwrite')).toMatchObject({
    status: 1,
    stderr: `${join(exported, 'sources/notes/batches')} is a file, where a folder is expected.\n`,
  });
  expect(readdirSync(join(exported, 'mappings'))).toEqual(['notes.json']);
  rmSync(join(exported, 'sources/notes/batches'));
  expect((await first.run('export', exported, '--with-data', '--overwrite')).status).toBe(0);
  await second.run('import', exported, '--apply');
  expect(await texts(second)).toEqual(['N…']);
});

test('a zip file that is none, or points outside itself, is refused plainly', async () => {
  const { api } = await newWorkspace();
  const zip = (files) =>
    zipSync(
      Object.fromEntries(
        Object.entries({ 'ontology.json': PEOPLE, ...files }).map(([name, document]) => [
          name,
          Buffer.from(JSON.stringify(document)),
        ]),
      ),
    );
  const outside = {
    files: [{ name: 'a', snapshotTime: '2024-01-01T00:00:00Z', original: { file: '../../../ontology.json' } }],
  };
  for (const body of ['text', zip({ '../outside.json': {} }), zip({ 'sources/a/batches/batches.json': outside })])
    expect(await api('POST', '/project', body)).toMatchObject({ status: 400, body: { kind: 'invalid' } });
});
