import { readFileSync } from 'node:fs';
import { mappingOf, PEOPLE, person } from '../support/documents';
import { button, csvFile, expect, goTo, open, test } from './fixtures';

const month = (name, rowOf, count = 20) =>
  csvFile(name, 'id,name,job,pay', ...Array.from({ length: count }, (_, index) => rowOf(index + 1)));
const cook = (number) => `E${number},Person ${number},Cook,10`;

test('a wrong month is held, corrected, and rolled back', async ({ page, admin }) => {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const { id } = await admin.command('saveMapping', {
    mapping: mappingOf('hr', { nodes: [person('name', 'job', 'pay')] }),
  });
  const dialog = page.getByRole('dialog');
  const state = (name) => expect(page.getByRole('main').getByText(name, { exact: true }).first()).toBeVisible();
  const upload = async (file) => {
    await goTo(page, 'Sources');
    await page.getByRole('link', { name: 'hr', exact: true }).click();
    await button(page, 'Add files').click();
    await dialog.getByLabel('Files', { exact: true }).setInputFiles(file);
    await expect(dialog.getByLabel(`Date of ${file.name}`)).toHaveValue(file.name.slice(0, 10));
  };
  const addAndLoad = async () => {
    await button(dialog, 'Add file').click();
    await expect(dialog).toBeHidden();
    await button(page, 'Load').click();
  };

  await open(page, `/mappings/${id}`);
  await page.getByRole('tab', { name: 'Configure' }).click();
  await page.getByRole('radio', { name: 'Auxiliary' }).check();
  await expect(page.getByRole('radio', { name: 'Validity range' })).toBeHidden();
  await page.getByRole('radio', { name: 'Regular' }).check();
  await page.getByRole('radio', { name: 'Temporal snapshots' }).check();
  await expect(page.getByRole('group', { name: 'Example' }).nth(1)).toContainText('BClerk2024-01-012024-02-01');
  await button(page, 'Update').click();
  await state('Valid');

  await upload(month('2024-01-31.csv', cook));
  await addAndLoad();
  await state('Current');

  await upload(month('2024-02-29.csv', cook, 5));
  await addAndLoad();
  await state('It would end 15 of the 20 current Person nodes.');
  await expect(page.getByRole('table', { name: 'Person, ended' })).toContainText('Person 6');
  await goTo(page, 'Explore');
  await state('Version 1: 20 nodes and 0 relationships.');

  await upload(month('2024-02-29-fixed.csv', (number) => (number === 3 ? 'E3,Person 3,Chef,=1+1' : cook(number)), 19));
  await expect(button(dialog, 'Add file')).toBeDisabled();
  await dialog.getByRole('radio', { name: 'Replace' }).check();
  await addAndLoad();
  await state('Current');
  await button(page, 'Person, changed: 1').click();
  await expect(page.getByRole('table', { name: 'Person, changed' })).toContainText('Person 3job: Cookjob: Chef');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download CSV' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain("4,pay,'=1+1,bad_value");

  await page.getByRole('link', { name: 'Person 3' }).click();
  await page.getByLabel('As of').fill('2024-02-01');
  await expect(page.getByRole('table', { name: 'Properties' })).toContainText('Cook');
  await page.getByRole('group', { name: '2024-02-29' }).getByRole('link', { name: 'Chef' }).click();
  await expect(page.getByRole('region', { name: 'Preview of 2024-02-29-fixed.csv' }).locator('mark')).toHaveText([
    '4',
    'Chef',
  ]);

  await goTo(page, 'Loads');
  await button(page, 'Roll back to 1').click();
  await state('Rolled back');
  await goTo(page, 'Explore');
  await state('Version 1: 20 nodes and 0 relationships.');
  await goTo(page, 'Loads');
  await button(page, 'Load').click();
  await state('It has the same inputs as version 3, which was rolled back.');
  await button(page, 'Approve').click();
  await state('Current');
});
