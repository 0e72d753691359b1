import { buffer } from 'node:stream/consumers';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { applyEdits } from '~/engine/model/apply-edits';
import { saveMapping } from '~/services/mappings/save-mapping';
import { destinationSaveSchema, listDestinations, saveDestination, startPush } from '~/services/outputs/destinations';
import { download } from '~/services/outputs/downloads';
import { setVaultSettings } from '~/services/settings';
import { listLoadSteps } from '~/services/sources/load-steps';
import { getVault, getVaultTable } from '~/services/vault/browse-vault';
import { csv, link, mappingOf, person, team } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const newWorkspace = await testWorkspaces();
const STAFF = csv('id,name,team', 'A,Al,X', 'B,Bo,X');
const VAULT = {
  hubs: [{ node: 'person', load: 'full' }],
  satellites: [{ name: 'hr', parent: 'person', columns: ['name'] }],
};

async function withVault() {
  const workspace = await newWorkspace();
  const id = await workspace.addMapping('hr', { nodes: [person('name')], vault: VAULT }, STAFF);
  return { ...workspace, id };
}

test('each load step says how far it is, and a change to the vault alone makes a version', async () => {
  const { scope, load, addFile, id, draftOf } = await withVault();
  const { sourceId } = await scope.db.mapping.findUnique({ where: { id } });
  const steps = async () =>
    (await listLoadSteps(scope, sourceId)).map(({ table, state, rows }) => `${table} ${state} ${rows}`);
  expect(await steps()).toEqual(
    ['Person', 'hub_person', 'sat_person_hr', 'eff_person_hr'].map((table) => `${table} new undefined`),
  );
  await load();
  expect((await steps())[1]).toBe('hub_person loaded 2');
  await addFile('hr', '2024-02-01.csv', csv('id,other', 'A,x'));
  expect((await steps())[1]).toBe('hub_person behind 2');
  await load();
  expect((await steps())[1]).toBe('hub_person failed 2');

  const draft = await draftOf(id);
  await saveMapping(scope, {
    ...draft,
    mapping: applyEdits(draft.mapping, [{ op: 'update_column', column: 'name', optional: true }]),
    cardIds: [],
  });
  await load();
  await setVaultSettings(scope, { hash: 'sha256' });
  expect((await steps()).slice(0, 2)).toEqual(['Person loaded 2', 'hub_person behind 2']);
  expect((await load()).version.number).toBe(3);
  const { rows, total, sql } = await getVaultTable(scope, 'hub_person', 1);
  expect([total, rows[0][0], sql]).toEqual([4, '0'.repeat(64), expect.stringMatching(/sha256/i)]);
});

test('Save refuses a satellite that another mapping feeds, and a deleted mapping yields it', async () => {
  const { scope, load, id, act } = await withVault();
  const second = { mapping: mappingOf('second', { source: 'hr', nodes: [person()], vault: VAULT }), cardIds: [] };
  await expect(saveMapping(scope, second)).rejects.toThrow('sat_person_hr is fed by “hr” already');
  await load();
  await act('delete', id);
  await saveMapping(scope, second);
  expect((await load()).report.vault).toEqual({ hub_person: 2, sat_person_hr: 2, eff_person_hr: 2 });
});

test('the copilot proposes a whole vault as a card, with a dry run', async () => {
  const { addMapping, ask, draftOf, scope } = await newWorkspace();
  const id = await addMapping('hr', { nodes: [person('name'), team()], relations: [link('IN')] }, STAFF);
  const { card } = await ask('Derive a data vault from this mapping', { draft: await draftOf(id) });
  expect(card.evidence.vault).toEqual({ hub_person: 2, hub_team: 1, link_in: 2, sat_person_hr: 2 });
  expect((await getVault(scope)).tables).toEqual([]);
});

test('a download is a zip of the format, for those who may read data', async () => {
  const { scope, load, colleague } = await withVault();
  await load();
  const { name, body } = await download(scope, { format: 'csv', asOf: '2024-01-15' });
  const files = unzipSync(await buffer(body));
  expect([name, Buffer.from(files['vault/sat_person_hr.csv']).toString()]).toEqual([
    'version-1-2024-01-15-csv.zip',
    expect.stringContaining(',Al,2024-01-01T00:00:00Z,hr'),
  ]);
  await expect(download(scope, { format: 'csv', asOf: '2024-02-30' })).rejects.toThrow('is no date');
  const { scope: theirs } = await colleague({ data: 'none' });
  await expect(download(theirs, { format: 'csv' })).rejects.toThrow('read access to data');
  await expect(getVaultTable(theirs, 'hub_person', 1)).rejects.toThrow('read access to data');
  expect((await getVault(theirs)).tables.map(({ rows }) => rows)).toEqual([undefined, undefined, undefined]);
});

test('only an administrator sets a destination, and its password is never shown or sent elsewhere', async () => {
  const { scope, colleague } = await withVault();
  const destination = { kind: 'postgres', name: 'Warehouse', host: 'db.example.org', database: 'dw', user: 'loader' };
  const save = (as, more) => saveDestination(as, destinationSaveSchema.parse({ destination, ...more }));
  const { scope: theirs } = await colleague();
  await expect(save(theirs, {})).rejects.toThrow('administrator');
  const id = await save(scope, { secret: 'open sesame' });
  await expect(save(scope, {})).rejects.toThrow('Another destination is named');
  await expect(
    save(scope, { saved: { id, revision: 1 }, destination: { ...destination, host: 'other.example.org' } }),
  ).rejects.toThrow('password again');
  await save(scope, { saved: { id, revision: 1 } });
  await expect(save(scope, { saved: { id, revision: 1 } })).rejects.toThrow('Someone changed');
  expect(JSON.stringify([await listDestinations(scope), await scope.db.destination.findMany()])).not.toContain(
    'sesame',
  );
  expect(await listDestinations(theirs)).toMatchObject([{ hasSecret: true, destination: undefined }]);
  await expect(startPush(scope, { id })).rejects.toThrow('Load first');
  await expect(startPush((await newWorkspace()).scope, { id })).rejects.toThrow('does not exist');
});
