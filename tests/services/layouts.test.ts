import { expect, test } from 'vitest';
import { savePreparer } from '~/services/records/preparers';
import { addToSources } from '~/services/sources/import-files';
import { readAsSourceDoes, restage, sheetOf } from '~/services/sources/layouts';
import { readSources } from '~/services/sources/read-sources';
import { workbook } from '../../bench/workbook';
import { csv } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const newWorkspace = await testWorkspaces();
const namesIn = ({ table }) => table.columns.map(({ name }) => name).join();
const sourcesOf = ({ db, actor }) => readSources(db, { workspaceId: actor.workspaceId });

test('a corrected layout is remembered for later files that it suits, and no others', async () => {
  const { scope, upload } = await newWorkspace();
  const file = await restage(scope, (await upload('a.csv', csv('x,y', 'id,job', '1,Cook'))).id, { headerRow: 2 });
  await addToSources(scope, [{ source: 'hr', files: [file] }]);
  const later = async (...lines) => namesIn(await readAsSourceDoes(scope, await upload('b.csv', csv(...lines)), 'hr'));
  expect([await later('x,y', 'id,job', '2,Chef'), await later('id,job', '2,Chef')]).toEqual(['id,job', 'id,job']);
});

test('a workbook’s sheets go to their sources with their own preparers, all or none', async () => {
  const { scope, upload } = await newWorkspace();
  const { id } = await upload(
    'survey.xlsx',
    workbook({
      Homes: [['code'], ['H1']],
      People: [
        ['id', 'role'],
        ['P1', 'Cook'],
      ],
    }),
  );
  const [homes, people] = [await sheetOf(scope, id, 'Homes'), await sheetOf(scope, id, 'People')];
  const importerId = await savePreparer(scope, {
    kind: 'importer',
    name: 'Jobs',
    description: '',
    entity: 'Person',
    text: 'role=job',
  });
  const imports = [
    { source: 'homes', files: [homes] },
    { source: 'people', files: [people], importerId },
  ];
  await expect(addToSources(scope, [...imports, imports[0]])).rejects.toThrow('is in this batch already');
  expect(await sourcesOf(scope)).toEqual([]);
  await addToSources(scope, imports);
  expect((await sourcesOf(scope)).map(({ files }) => namesIn(files[0]))).toEqual(['code', 'id,job']);
});

test('a row that was taken for units and kept is kept in later files too', async () => {
  const { scope, upload } = await newWorkspace();
  const month = async (pay) => upload('a.csv', csv('id,weight,pay', ',kg,EUR', `A,70,${pay}`));
  const kept = await restage(scope, (await month(1)).id, { keepUnits: true });
  await addToSources(scope, [{ source: 'hr', files: [kept] }]);
  const later = await month(2);
  expect([later, kept, await readAsSourceDoes(scope, later, 'hr')].map(({ table }) => table.rowCount)).toEqual([
    1, 2, 2,
  ]);
});
