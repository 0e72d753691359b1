import { csv, LEVELS, mappingOf, PEOPLE, person } from '../support/documents';
import { button, copilotOn, csvFile, expect, goTo, open, test } from './fixtures';

const tab = (page, name) => page.getByRole('tab', { name }).click();

async function withStaff(admin, page) {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const file = await admin.upload(
    '2024-01-01.csv',
    csv('id,first,job,monthly', 'A,ana,L1,5', 'B,bo,L2,lots', 'C,cy,L1,7'),
  );
  await admin.command('addFiles', { source: 'hr', files: [file] });
  const mapping = mappingOf('hr', { nodes: [person('job')], extra: ['first', 'monthly'] });
  await open(page, `/mappings/${(await admin.command('saveMapping', { mapping })).id}`);
}

async function expectLoaded(page, ...rows) {
  await button(page, 'Load').click();
  await expect(page.getByRole('main').getByText('Current', { exact: true }).first()).toBeVisible();
  await goTo(page, 'Explore');
  await expect(page.getByRole('table').locator('tbody tr')).toHaveText(rows);
}

test('a formula and a filter are written with completion, errors at the spot and a live preview', async ({
  page,
  admin,
}) => {
  await withStaff(admin, page);
  const dialog = page.getByRole('dialog');
  const editor = dialog.getByRole('textbox', { name: 'Formula' });
  const rows = dialog.getByRole('table', { name: 'Preview' }).locator('tbody tr');

  await page.getByText('Unmapped', { exact: true }).click();
  await expect(button(page, 'Write a formula for person.job')).toBeHidden();
  await button(page, 'Write a formula for person.pay').click();
  await editor.pressSequentially('monthl');
  await page.getByRole('option', { name: 'monthly' }).click();
  await editor.pressSequentially(' * 12');
  await expect(dialog.getByRole('alert')).toContainText('Use numberColumn');
  await expect(editor.locator('.cm-lintRange-error')).toHaveText('column("monthly")');
  await expect(button(dialog, 'Use formula')).toBeDisabled();

  await editor.fill('numberColumn("monthly") * 12');
  await expect(rows).toHaveText(['2560', '3lotsUnreadable: lots', '4784']);
  await button(dialog, 'Full screen').click();
  await expect.poll(async () => (await dialog.boundingBox()).width).toBe(page.viewportSize().width);
  await dialog.getByLabel('Find a function').fill('without its sign');
  await editor.press('ControlOrMeta+a');
  await dialog.getByRole('button', { name: /^abs/ }).click();
  await expect(editor).toHaveText('abs(numberColumn("monthly") * 12)');
  await button(dialog, 'Use formula').click();

  await tab(page, 'Records');
  await button(page, 'Filter: Keep every record').click();
  await editor.fill('column("job") == "L1"');
  await expect(dialog.getByRole('figure')).toContainText('true2false1');
  await dialog.getByLabel('Records').selectOption('Excluded');
  await expect(rows).toHaveText(['3L2falseExcluded']);
  await button(dialog, 'Use formula').click();
  await button(page, 'Update').click();
  await expectLoaded(page, /^A.*60/, /^C.*84/);
});

test('a property is connected to a new lookup, then to the same one, and the rules are reordered', async ({
  page,
  admin,
}) => {
  await withStaff(admin, page);
  const dialog = page.getByRole('dialog');
  await button(page, 'Connect job to a lookup').click();
  await dialog
    .getByLabel('The lookup’s file')
    .setInputFiles({ name: 'levels.csv', mimeType: 'text/csv', buffer: Buffer.from(LEVELS) });
  await expect(dialog.getByLabel('Lookup name')).toHaveValue('levels');
  await dialog.getByRole('radio', { name: 'Replace' }).check();
  await button(dialog, 'Next').click();
  await expect(dialog.getByLabel('Replace it with').locator('option')).toHaveText(['Choose…', 'title']);
  await button(dialog, 'Next').click();
  await expect(dialog).toContainText('Replaces Person.job with the title that “levels” has');
  await button(dialog, 'Save rule').click();

  await button(page, '1 rule uses job').click();
  await expect(dialog.getByRole('article')).toContainText('Uses job');
  await button(dialog, 'Connect to lookup').click();
  await button(dialog, 'Next').click();
  await expect(dialog.getByLabel('Fill pay from')).toHaveValue('pay');
  await button(dialog, 'Next').click();
  await dialog.getByLabel('Rule name').fill('Pay');
  await button(dialog, 'Save rule').click();
  await expect(dialog).toBeHidden();

  await goTo(page, 'Rules');
  await button(page, 'Move Pay up').click();
  const copilot = copilotOn(page);
  await copilot.ask('Set Person.name to upper(property("job"))');
  await button(copilot.card('Rules card'), 'Apply').click();
  await expect(page.getByRole('main').getByRole('article')).toHaveText([/^1Pay/, /^2Person.job/, /^3Compute/]);
  await button(page, 'Save').click();
  await expectLoaded(page, /COOK.*Cook10/, /CHEF.*Chef20/, /COOK.*Cook10/);
});

test('a file is imported through an importer and a transformer, and reprocessed around a locked record', async ({
  page,
  admin,
}) => {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const dialog = page.getByRole('dialog');
  const rows = page.getByRole('table', { name: 'Records' }).locator('tbody tr');
  const write = (name, text) => dialog.getByRole('textbox', { name, exact: true }).fill(text);
  const save = async () => {
    await button(dialog, 'Save').click();
    await expect(dialog).toBeHidden();
  };

  await open(page, '/importers');
  await button(page, 'New importer').click();
  await write('Name', 'Staff');
  await dialog.getByLabel('Entity').selectOption('Person');
  await write('Rules', 'Staff No = id\npay');
  await expect(dialog.getByRole('alert')).toContainText('Line 2: It needs exactly one');
  await write('Rules', 'Staff No = id');
  await save();
  await button(page, 'New transformer').click();
  await write('Name', 'Tidy');
  await save();

  await goTo(page, 'Sources');
  await button(page, 'Upload files').first().click();
  await dialog
    .getByLabel('Files', { exact: true })
    .setInputFiles(csvFile('hr.csv', 'Staff No,pay', 'A,5 coins', 'B,7 coins'));
  await dialog.getByLabel('Importer').selectOption('Staff');
  await dialog.getByLabel('Transformer').selectOption('Tidy');
  await dialog.getByLabel('Validate after import').check();
  await button(dialog, 'Add file').click();
  await expect(page.getByRole('table', { name: 'Batches' })).toContainText('2 errors');
  await page.getByRole('link', { name: 'The 2 records of hr.csv' }).click();
  await button(page, 'Row 2').click();
  await expect(dialog.getByRole('region', { name: 'Validation errors' })).toContainText('pay is “5 coins”');
  await expect(dialog.getByRole('table', { name: 'Source fields' })).toContainText('Staff NoA');
  await dialog.getByRole('switch').click();
  await expect(dialog.getByRole('switch')).toBeChecked();
  const records = page.url();

  await open(page, '/importers');
  await button(page, 'Edit and verify').click();
  await write('JavaScript', 'const transform = (record) => ({ ...record, pay: parseFloat(record.pay) })');
  await write('Sample record', '{"Pay": "9 coins"}');
  await button(dialog, 'Verify').click();
  await expect(dialog.getByRole('table', { name: 'It gives' }).locator('tbody')).toHaveText('pay9');
  await save();

  await open(page, records);
  await button(page, 'Reprocess').click();
  await button(dialog, 'Reprocess').click();
  await expect(page.getByText('Reprocessing changed 1 record. It skipped 1 locked record.')).toBeVisible();
  await expect(rows).toHaveText(['Row 21 errorA5 coins', 'Row 3B7']);
});
