import { applyOntologyEdits } from '../../engine/model/ontology-edit';
import { csv, mappingOf, PEOPLE, person } from '../support/documents';
import { button, copilotOn, csvFile, expect, goTo, open, test } from './fixtures';

let hr = null;

test.beforeEach(async ({ admin }) => {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const { id } = await admin.upload('2024-01-01.csv', csv('id,job,title', 'A,Cook,Chef'));
  hr = await admin.command('saveMapping', {
    mapping: mappingOf('hr', { nodes: [person('job')], extra: ['title'] }),
    attachment: { id, name: 'hr.csv' },
  });
});

const rowOfHr = (page) => page.getByRole('table', { name: 'Mappings' }).getByRole('row', { name: 'hr' });

async function saveOntologyExpecting(page, status) {
  await button(page, 'Save').click();
  const dialog = page.getByRole('dialog', { name: 'This affects 1 mapping' });
  await expect(dialog.getByRole('row', { name: 'hr' })).toContainText(`Valid→${status}`);
  await button(dialog, 'Save ontology').click();
  await expect(page.getByText('The ontology is saved.')).toBeVisible();
}

test('a steward renames a property: stale, then reviewed', async ({ page }) => {
  await open(page, '/ontology');
  await page.getByRole('button', { name: /^Person/ }).click();
  await page.getByRole('textbox', { name: 'Name of job' }).fill('role');
  await saveOntologyExpecting(page, 'Stale');
  await goTo(page, 'Mappings');
  await page.getByText('Stale 1').click();
  await expect(page).toHaveURL(/status=stale/);
  await rowOfHr(page).getByRole('link').first().click();
  await expect(page.getByRole('combobox', { name: 'Column for person.role' })).toHaveValue('job');
  const panel = page.getByRole('region', { name: 'Compatibility' });
  await expect(panel).toContainText('Rename Person.job to role.');
  await button(panel, 'Mark reviewed').click();
  await expect(panel).toBeHidden();
});

test('a steward removes a property by card: invalid, then a repair card, then valid', async ({ page }) => {
  await open(page, '/mappings');
  const copilot = copilotOn(page);
  await copilot.ask('Remove the job property from Person');
  await button(copilot.card('Ontology card'), 'Apply').click();
  await saveOntologyExpecting(page, 'Invalid');
  const repair = copilot.card('Repair “hr”');
  await expect(repair).toContainText('Unmap Person.job');
  await expect(repair).toContainText('Opens the editor of “hr”');
  await button(repair, 'Apply').click();
  await button(page, 'Update').click();
  await expect(repair).toContainText('Done');
  await goTo(page, 'Mappings');
  await expect(rowOfHr(page)).toContainText('Valid');
});

test('a user confirms an action card; a delete is refused once the mapping has been saved', async ({
  page,
  admin,
  context,
}) => {
  await open(page, '/loads');
  const copilot = copilotOn(page);
  const dialog = page.getByRole('dialog', { name: 'Delete “hr”?' });
  await copilot.ask('Delete the hr mapping');
  await button(copilot.card('Action card'), 'Apply').click();
  await expect(dialog).toContainText('Its 3 columns, 1 node and 0 relations go.');
  await admin.command('saveMapping', { mapping: { ...hr.mapping, description: 'Still needed' }, saved: hr });
  await button(dialog, 'Delete mapping').click();
  await expect(dialog).toContainText('The mapping “hr” was saved after this card was made.');
  await button(dialog, 'Cancel').click();
  await expect(copilot.card('Action card')).toContainText('Outdated');
  await expect(rowOfHr(page)).toBeVisible();

  await copilot.ask('Delete the hr mapping');
  await button(copilot.card('Action card'), 'Apply').click();
  await dialog.waitFor();
  const otherTab = await context.newPage();
  await open(otherTab, page.url());
  await button(dialog, 'Delete mapping').dblclick();
  await expect(page.getByText('No mappings yet')).toBeVisible();
  await button(otherTab, 'Delete mapping').click();
  await expect(otherTab.getByRole('dialog')).toContainText('carried out already');
});

test('Apply asks before replacing edits, and Undo lasts until the next edit', async ({ page }) => {
  await open(page, `/mappings/${hr.id}`);
  const copilot = copilotOn(page);
  const job = page.getByRole('combobox', { name: 'Column for person.job' });
  await copilot.ask('Map title to job');
  const card = copilot.card('Mapping card');
  await page.getByLabel('Action', { exact: true }).selectOption('match');
  await button(card, 'Apply').click();
  await button(page.getByRole('dialog', { name: 'Replace your edits?' }), 'Replace my edits').click();
  await expect(job).toHaveValue('title');
  await button(card, 'Undo').click();
  await expect(job).toHaveValue('job');
  await expect(page.getByLabel('Action', { exact: true })).toHaveValue('match');

  await page.getByLabel('Action', { exact: true }).selectOption('merge');
  await button(card, 'Apply').click();
  await expect(job).toHaveValue('title');
  await page.getByLabel('Action', { exact: true }).selectOption('match');
  await expect(button(card, 'Undo')).toBeHidden();
});

test('a source says that its columns changed, and the copilot repairs the mapping', async ({ page }) => {
  await open(page, '/sources');
  await copilotOn(page).ask('Map this file', csvFile('hr_2024-02-01.csv', 'id,Job Name,title', 'A,Baker,Chef'));
  await page.getByRole('link', { name: 'Add to “hr”' }).click();
  await expect(page.getByLabel('Date of hr_2024-02-01.csv')).toHaveValue('2024-02-01');
  await button(page, 'Add file').click();
  await expect(page.getByText('“job” seems to be renamed to “job_name”.')).toBeVisible();
  await button(page, 'Ask for a repair').click();
  await button(copilotOn(page).card('Repair “hr”'), 'Apply').click();
  await button(page, 'Update').click();
  await button(page, 'Load').click();
  await expect(page.getByRole('table', { name: 'Rows by file' }).getByRole('row')).toHaveCount(3);
});

test('the list duplicates, and acts on several mappings at once', async ({ page }) => {
  await open(page, '/mappings');
  await button(page, 'Actions for hr').click();
  await page.getByRole('menuitem', { name: 'Duplicate' }).click();
  await expect(page.getByRole('heading', { name: 'hr (copy)' })).toBeVisible();
  await goTo(page, 'Mappings');
  await page.getByLabel('Select all on this page').check();
  await button(page, 'Disable').click();
  await expect(page.getByRole('table').getByText('Disabled')).toHaveCount(2);
  await page.getByLabel('Select all on this page').check();
  await button(page, 'Delete').click();
  await button(page, 'Delete 2 mappings').click();
  await expect(page.getByText('No mappings yet')).toBeVisible();
});

test('an invited reader can look and ask, but not change', async ({ page, context }) => {
  await open(page, '/members');
  await button(page, 'Invite').click();
  await page.getByLabel('Email').fill('reader@example.com');
  await page.getByRole('radiogroup', { name: 'Data', exact: true }).getByText('none').click();
  await button(page, 'Create invitation').click();
  const link = await page.getByLabel('Invitation link').inputValue();
  await context.clearCookies();

  await open(page, link);
  await page.getByLabel('Name').fill('Reader');
  await page.getByLabel('Password', { exact: true }).fill('another long password');
  await button(page, 'Create account').click();
  await expect(page.getByRole('navigation').getByRole('link')).toHaveText([
    'Home',
    'Sources',
    'Importers',
    'Ontology',
    'Mappings',
    'Rules',
    'Vault',
    /^Account of Reader/,
  ]);
  const copilot = copilotOn(page);
  await copilot.ask('Delete the hr mapping');
  await expect(copilot.log).toContainText('You need write access to data sources');
  await open(page, '/explore');
  await expect(page.getByRole('heading', { name: 'No access' })).toBeVisible();
});

test('a card from another page waits for its editor, and asks before replacing edits made there', async ({ page }) => {
  await open(page, '/loads');
  const copilot = copilotOn(page);
  await copilot.ask('In the hr mapping, map title to job');
  const apply = button(copilot.card('Mapping card'), 'Apply');
  const held = [];
  await page.route(`**/mappings/${hr.id}.data*`, (route) => held.push(route), { times: 1 });
  await apply.click();
  await expect(apply).toBeDisabled();
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await button(copilot.card('Mapping card'), 'Undo').click();

  await page.getByRole('tab', { name: 'Columns' }).click();
  await button(page, 'Rename title').click();
  await page.getByLabel('Its header in newer files').fill('Rank');
  await button(page, 'Rename column').click();
  await apply.click();
  await button(page.getByRole('dialog', { name: 'Replace your edits?' }), 'Cancel').click();
  await expect(page.getByRole('table', { name: 'Columns' })).toContainText('formerly title');
});

test('restoring the ontology mends a mapping, and Re-validate clears its status', async ({ page, admin }) => {
  const change = {
    ontology: applyOntologyEdits(PEOPLE, [{ op: 'remove', owner: 'Person', property: 'job' }]),
    baseRevision: 1,
  };
  await admin.command('saveOntology', {
    ...change,
    acceptedImpact: (await admin.command('saveOntology', change)).preview.digest,
  });
  await open(page, '/ontology');
  await button(page, 'History').click();
  await button(page, 'Restore').click();
  await button(page, 'Save').click();
  await expect(page.getByRole('row', { name: 'hr' })).toContainText('It fits the ontology again');
  await button(page, 'Save ontology').click();
  await expect(page.getByText('The ontology is saved.')).toBeVisible();
  await goTo(page, 'Mappings');
  await button(page, 'Actions for hr').click();
  await page.getByRole('menuitem', { name: 'Re-validate' }).click();
  await expect(page.getByText('“hr” is now valid.')).toBeVisible();
});
