import { csv, mappingOf, PEOPLE, person } from '../support/documents';
import { button, choose, csvFile, expect, goTo, open, pickFile, test } from './fixtures';

test('the whole job by hand, with an ambiguous date asked about and a reject shown', async ({ page, admin: _ }) => {
  await open(page, '/ontology');
  for (const name of ['Cat', 'Home']) {
    await button(page, 'Add entity').click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
    if (name === 'Home') continue;
    await button(page, 'Add property').click();
    await page.keyboard.type('born');
    await page.getByLabel('Type of born').selectOption('date');
  }
  await button(page, 'Add relationship').click();
  await page.keyboard.type('LIVES_AT');
  await button(page, 'Save').click();
  await expect(page.getByText('The ontology is saved.')).toBeVisible();

  await goTo(page, 'Mappings');
  await page.getByRole('link', { name: 'New mapping' }).click();
  await page.getByLabel('Run automap').uncheck();
  await pickFile(
    page,
    button(page, 'Detect from a file'),
    csvFile('cats.csv', 'Tag,Birthday,House', 'C1,03/04/2020,H1', 'C2,last spring,H1'),
  );
  await expect(page.getByRole('table', { name: 'Columns' })).toContainText('C1 · C2');
  await button(page, 'Next: Records').click();
  await button(page, 'Next: Nodes').click();
  await choose(page, 'Add a node', 'Cat');
  await expect(page.getByRole('status')).toContainText('needs a column for “id”');
  await expect(page.getByRole('table', { name: 'Properties of cat' })).toContainText(/born\s*date/);
  await choose(page, 'Column for cat.id', 'tag C1 · C2');
  await choose(page, 'Column for cat.born', 'birthday');
  await choose(page, 'Add a node', 'Home');
  await choose(page, 'Column for home.id', 'house');
  await button(page, 'Next: Relations').click();
  await choose(page, 'Add a relation', 'cat → LIVES_AT → home');
  await button(page, 'Save').click();

  await button(page, 'Load').click();
  await expect(page.getByRole('alert').filter({ hasText: 'Does the day or the month come first?' })).toContainText(
    '03/04/2020',
  );
  await page.getByRole('button', { name: 'Day first' }).click();
  await expect(page.getByRole('table', { name: 'Rejected rows and cells' })).toContainText('last spring');
  await goTo(page, 'Explore');
  await expect(page.getByRole('row', { name: 'C1 2020-04-03', exact: true })).toBeVisible();
});

test('Update is enabled by any change, and a stale Save keeps the edits on screen', async ({ page, admin }) => {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const { id, mapping } = await admin.command('saveMapping', { mapping: mappingOf('hr', { nodes: [person('job')] }) });
  await open(page, `/mappings/${id}`);
  await page.getByRole('tab', { name: 'Columns' }).click();
  for (const control of [
    page.getByLabel('job may be missing from a file'),
    page.getByRole('switch', { name: 'Include in loads' }),
  ]) {
    await expect(button(page, 'Update')).toBeDisabled();
    await control.click();
    await expect(button(page, 'Update')).toBeEnabled();
    await control.click();
  }

  await page.getByLabel('Description').fill('Mine');
  await admin.command('saveMapping', { mapping: { ...mapping, category: 'Theirs' }, saved: { id, revision: 1 } });
  await button(page, 'Update').click();
  await expect(page.getByRole('alert').filter({ hasText: 'Not saved' })).toContainText('Set the category to “Theirs”');
  await expect(page.getByLabel('Description')).toHaveValue('Mine');
  await goTo(page, 'Loads');
  await button(page.getByRole('dialog', { name: 'Leave without saving?' }), 'Stay').click();
  await button(page, 'Save mine over it').click();
  await expect(page.getByText('The mapping is saved.')).toBeVisible();

  await button(page, 'History').click();
  await button(page.getByRole('article', { name: 'Revision 2' }), 'Restore').click();
  await expect(page.getByLabel('Description')).toHaveValue('');
  await expect(button(page, 'Update')).toBeEnabled();
});

test('bad files are named with their cause, and a good one beside them is added', async ({ page, admin: _ }) => {
  await open(page, '/sources');
  await button(page, 'Upload files').click();
  const dialog = page.getByRole('dialog');
  await dialog
    .getByLabel('Files', { exact: true })
    .setInputFiles([
      csvFile('empty.csv'),
      csvFile('open.csv', 'id,v', '1,"open', '2,x'),
      csvFile('2024-03-01-hr.csv', csv('id,note', 'A,<b>bold</b>')),
    ]);
  await expect(dialog).toContainText('empty.csv cannot be used. It is empty.');
  await expect(dialog).toContainText('A quote opens in row 2 and never closes');
  await expect(dialog.getByRole('combobox', { name: 'Source' })).toHaveValue('hr');
  await button(dialog, 'Add file').click();
  await expect(page.getByRole('table', { name: 'Batches' }).getByRole('row')).toHaveText([
    /Snapshot time/,
    /^2024-03-012024-03-01-hr.csv/,
  ]);
  await expect(page.getByRole('table', { name: 'Preview' })).toContainText('<b>bold</b>');
});

test('a newcomer gets the sample company in one click', async ({ page, admin: _ }) => {
  await open(page, '/');
  await button(page, 'Load the sample company').click();
  await page.getByRole('link', { name: 'Explore the graph' }).click({ timeout: 60_000 });
  await page.getByLabel('Search the graph').fill('senior');
  const found = page.getByRole('region', { name: 'Employee' }).getByRole('link', { name: /E\d\d$/ });
  await expect(found).toHaveText([/Léa Morel/]);
  await found.click();
  await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('job_title: Mechanic → Senior Mechanic');
});
