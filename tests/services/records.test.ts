import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cleanUp } from '~/services/loads/clean-up';
import { browseTable } from '~/services/loads/listings';
import { saveMapping } from '~/services/mappings/save-mapping';
import { listPreparers, offerPreparers, savePreparer, verifyTransformer } from '~/services/records/preparers';
import { getRecords, lockRecords } from '~/services/records/records';
import { startRecordsJob } from '~/services/records/records-job';
import { getSource } from '~/services/sources/browse-sources';
import { csv, mappingOf, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

const FILE = csv('Staff No,Job,Pay', 'A,cook,5', 'B,chef,lots', 'C,CLERK,7');
const importer = (more = {}) => ({
  kind: 'importer',
  name: 'Staff',
  description: '',
  entity: 'Person',
  text: 'Staff No = id',
  ...more,
});
const transformer = (name, result) => ({
  kind: 'transformer',
  name,
  description: '',
  text: `const transform = (r) => (${result})`,
});

async function imported(result = '{ ...r }') {
  const admin = await workspace();
  const { scope } = admin;
  const choice = {
    importerId: await savePreparer(scope, importer()),
    transformerId: await savePreparer(scope, transformer('Tidy', result)),
  };
  const sourceId = await admin.addFile('hr', '2024-01-01.csv', FILE, { ...choice, validates: true });
  const { placementId } = (await getSource(scope, sourceId)).files[0];
  const records = async (filter = 'all') => {
    await scope.jobs.settled((await getRecords(scope, placementId, filter, 1)).run.id);
    return getRecords(scope, placementId, filter, 1);
  };
  await records();
  return {
    ...admin,
    choice,
    records,
    processed: async () => (await records()).rows.map(({ processed }) => processed.join()),
    lock: (rows, isLocked = true) => lockRecords(scope, { placementId, rows, isLocked }),
    async rewrite(next) {
      const saved = (await listPreparers(scope)).find(({ name }) => name === 'Tidy');
      await savePreparer(scope, { ...transformer('Tidy', next), saved });
    },
    async run(action, more = choice) {
      await startRecordsJob(scope, { placementId, action, ...more });
      const { outcome, failure } = (await records()).run;
      return failure?.message ?? outcome;
    },
  };
}

test('an importer needs a unique name, an entity and sound lines, and follows its entity’s renaming', async () => {
  const { scope, editOntology } = await workspace();
  await savePreparer(scope, importer());
  await expect(savePreparer(scope, importer({ name: ' Staff ' }))).rejects.toThrow('Another importer is named');
  await expect(savePreparer(scope, importer({ name: 'B', entity: 'Nobody' }))).rejects.toThrow('Choose the entity');
  await expect(savePreparer(scope, importer({ name: 'B', text: 'a=b\n\nc==d\na=e' }))).rejects.toThrow(
    /Line 3: .*\nLine 4: /,
  );
  await expect(savePreparer(scope, { ...transformer('T', ''), text: 'let x' })).rejects.toThrow(
    'must define a function',
  );
  await editOntology({ op: 'rename', owner: 'Person', name: 'Worker' });
  expect(await listPreparers(scope)).toMatchObject([{ entity: 'Worker' }]);
});

test('only the importers that fit the file and the source’s entities are offered, the usual one chosen', async () => {
  const { scope, upload, addMapping, choice } = await imported();
  await savePreparer(scope, importer({ name: 'Other fields', text: 'nr = id' }));
  await savePreparer(scope, importer({ name: 'Teams', entity: 'Team', text: 'Staff No = code' }));
  const offer = async () => offerPreparers(scope, { source: 'hr', fileIds: [(await upload('b.csv', FILE)).id] });
  expect((await offer()).importer.map(({ name }) => name)).toEqual(['Staff', 'Teams']);
  await addMapping('hr', { nodes: [person()] });
  expect(await offer()).toMatchObject({ importer: [{ name: 'Staff' }], usual: choice });
});

test('a sample is converted exactly as an import converts a record', async () => {
  const result = '{ "Full ID": r.id, n: r.pay * 2, nested: { a: [r.job] }, none: null }';
  const { scope, choice, records } = await imported(result);
  const { input, output } = await verifyTransformer(scope, {
    ...choice,
    code: transformer('', result).text,
    sample: '{"Staff No": " A ", "Job": "cook", "Pay": 5}',
  });
  const { file, rows } = await records();
  expect(input).toEqual([
    ['id', 'A'],
    ['job', 'cook'],
    ['pay', '5'],
  ]);
  expect(output).toEqual(file.table.columns.map(({ name }, index) => [name, rows[0].processed[index]]));
});

test('validation is against the importer’s entity until the source has mappings, and publishes nothing', async () => {
  const { scope, records, addMapping, run } = await imported();
  expect((await records('errors')).rows).toMatchObject([
    { row: 3, source: ['B', 'chef', 'lots'], errors: [{ mapping: 'Person', column: 'pay', code: 'bad_value' }] },
  ]);
  await addMapping('hr', { nodes: [person({ born: 'job' })] });
  await run('validate');
  expect((await records()).file.validation).toMatchObject({ errors: 3, records: 3 });
  expect(await scope.db.version.count({ where: { workspaceId: scope.actor.workspaceId } })).toBe(0);
});

test('editing a transformer changes nothing until a reprocess, which skips locked records and validates', async () => {
  const { scope, rewrite, processed, lock, run, records, addMapping, load } = await imported();
  await addMapping('hr', { nodes: [person('job', 'pay')] });
  await rewrite('{ ...r, job: r.job.toUpperCase(), pay: Number(r.pay) || 0 }');
  expect(await processed()).toEqual(['A,cook,5', 'B,chef,lots', 'C,CLERK,7']);
  await lock([2]);
  expect(await run('reprocess')).toEqual({ changed: 1, failed: 0, locked: 1 });
  expect([await processed(), (await records()).file.validation.errors]).toEqual([
    ['A,cook,5', 'B,CHEF,0', 'C,CLERK,7'],
    0,
  ]);
  await load();
  expect((await browseTable(scope, { name: 'Person' })).rows.map(({ cells }) => cells[2])).toEqual([
    'cook',
    'CHEF',
    'CLERK',
  ]);

  await rewrite('{ id: r.id, pay: r.pay }');
  expect(await run('reprocess')).toContain('would not both have the mapped “job”');
  await lock([2], false);
  expect(await run('reprocess')).toMatchObject({ changed: 3, unvalidated: expect.stringContaining('“job”') });
});

test('running a transformer works on the current records, and clears only the results of those that change', async () => {
  const { scope, run, processed, records, lock, addMapping } = await imported('{ ...r, job: r.job + "!" }');
  await addMapping('hr', { nodes: [person({ born: 'job' })] });
  await run('validate');
  await lock([4]);
  const transformerId = await savePreparer(
    scope,
    transformer('More', 'r.id === "B" ? r.no.such : { ...r, job: r.job + "?" }'),
  );
  expect(await run('transform', { transformerId })).toEqual({ changed: 1, failed: 1, locked: 1 });
  expect(await processed()).toEqual(['A,cook!?,5', 'B,chef!,lots', 'C,CLERK!,7']);
  expect((await records('errors')).rows.map(({ row }) => row)).toEqual([3, 4]);
  await lock([4], false);
  const dropping = await savePreparer(scope, transformer('Less', 'r.id === "B" ? r.no.such : { id: r.id }'));
  expect(await run('transform', { transformerId: dropping })).toContain('would not both have the mapped “job”');
});

test('a file cannot slip past a source’s importer as a mapping’s attachment', async () => {
  const { scope, upload } = await imported();
  const draft = {
    mapping: mappingOf('hr', { nodes: [person()] }),
    attachment: await upload('b.csv', csv('id', 'Z')),
    cardIds: [],
  };
  await expect(saveMapping(scope, draft)).rejects.toThrow('go through an importer or transformer');
});

test('a clean-up keeps prepared records, their validation, and what a deleted mapping read', async () => {
  const { scope, addMapping, load, act, rewrite, run, processed } = await imported();
  const id = await addMapping('hr', { nodes: [person('job')] });
  await load();
  await act('delete', id);
  await rewrite('{ ...r, job: "new" }');
  await run('reprocess');
  const { tablesFolder } = scope.engine.store;
  for (const name of readdirSync(tablesFolder)) utimesSync(join(tablesFolder, name), 0, 0);
  await cleanUp(scope, { keep: 1 });
  await addMapping('other', { nodes: [person()] }, csv('id', 'Z'));
  expect([(await load()).failure, (await processed())[0]]).toEqual([undefined, 'A,new,5']);
  expect((await browseTable(scope, { name: 'Person' })).rows[0].cells[2]).toBe('cook');
});
