import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { previewErasure, startErasure } from '~/services/erasure/erasures';
import { getNode } from '~/services/loads/explore';
import { browseTable } from '~/services/loads/listings';
import { boss, csv, link, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

test('a large graph reads the same from its sorted copies, which an erasure takes too', async () => {
  const admin = await workspace();
  const { scope } = admin;
  const count = 100_050;
  const lines = Array.from(
    { length: count },
    (_, index) => `P${(index * 7919) % count},Name ${index % 97},P${index % 1000}`,
  );
  await admin.addMapping(
    'hr',
    { nodes: [person('name'), boss()], relations: [link('REPORTS_TO', 'boss')] },
    `id,name,boss\n${lines.join('\n')}`,
  );
  await admin.addFile('hr', '2024-06-01.csv', csv('id,name,boss', 'P3,Renamed,P5', 'P,New,P5'));
  await admin.load();
  const copies = () => readdirSync(scope.engine.store.tablesFolder).filter((name) => name.startsWith('sorted-'));
  const read = () =>
    Promise.all([
      browseTable(scope, { name: 'Person' }),
      browseTable(scope, { name: 'Person', asOf: '2024-02-01' }, 3_500),
      browseTable(scope, { name: 'Person', search: 'name 96', sort: { column: 'name', isDescending: true } }, 2),
      browseTable(scope, { kind: 'edges', name: 'REPORTS_TO', search: 'P5' }, 2),
      getNode(scope, 'Person', ['P3'], () => 1),
    ]);
  expect(copies()).toEqual([]);
  const before = await read();
  await expect.poll(copies, { timeout: 60_000 }).toHaveLength(2);
  expect(await read()).toEqual(before);
  expect([before[0].total, before[1].total]).toEqual([count + 1, count]);

  const target = { kind: 'subject', entity: 'Person', key: ['P3'], elsewhere: [] };
  await scope.jobs.settled(await startErasure(scope, { target, digest: (await previewErasure(scope, target)).digest }));
  expect([copies(), (await browseTable(scope, { name: 'Person' })).total]).toEqual([[], count]);
});
