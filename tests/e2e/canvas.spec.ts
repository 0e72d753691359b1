import { readFileSync } from 'node:fs';
import { computing, csv, mappingOf, PEOPLE, person, team } from '../support/documents';
import { button, copilotOn, expect, goTo, open, test } from './fixtures';

const STAFF = csv('id,name,team,share,boss', 'A,Al,T1,1,', 'B,Bo,T1,0.5,A');

const shape = (page, name) => page.locator('.react-flow__node').and(page.getByRole('group', { name }));
const dotOf = (node) => node.locator('.react-flow__handle.source');
const showCanvas = (page, label = 'Canvas') => page.getByRole('radiogroup', { name: 'View' }).getByText(label).click();

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drag(page, from, to) {
  await from.hover();
  await page.mouse.down();
  await page.mouse.move(...(Array.isArray(to) ? to : await middleOf(to)), { steps: 8 });
  await page.mouse.up();
}

const overlapsOn = (page) => () =>
  page.locator('.react-flow__node').evaluateAll((all) => {
    const areas = all.map((node) => node.getBoundingClientRect());
    return areas.filter((a) =>
      areas.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
    ).length;
  });

async function withStaff(admin) {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  await admin.command('addFiles', { source: 'hr', files: [await admin.upload('staff.csv', STAFF)] });
}

test('a mapping is built by dragging, saved with its positions, and loaded', async ({ page, admin }) => {
  await withStaff(admin);
  await open(page, '/mappings/new?source=hr');
  await showCanvas(page);
  const item = (group, name) => page.getByRole('group', { name: group, exact: true }).getByRole('button', { name });
  const row = (node, name) => shape(page, node).locator(`[data-row="${name}"]`);
  await drag(page, item('Entities', 'Person'), [700, 170]);
  await expect(shape(page, /^person, /)).toContainText('needs a column for “id”');
  await drag(page, item('Entities', 'Team'), [1060, 560]);
  for (const [field, y] of [
    ['id', 210],
    ['name', 260],
    ['team', 620],
    ['share', 440],
  ])
    await drag(page, item('Fields', field), [480, y]);
  await drag(page, dotOf(shape(page, 'Field id')), row(/^person, /, 'id'));
  await drag(page, dotOf(shape(page, 'Field name')), shape(page, /^person, /).locator('.shape-head'));
  await drag(page, dotOf(shape(page, 'Field team')), row(/^team, /, 'code'));
  await drag(page, dotOf(shape(page, /^person, /)), shape(page, /^team, /));
  await button(page, 'person → IN → team').click();
  await page.waitForTimeout(400);
  await drag(page, dotOf(shape(page, 'Field share')), row('Relation IN', 'share'));
  await expect(page.locator('.shape[data-problem]')).toHaveCount(0);

  await shape(page, 'Field name').click();
  await page.keyboard.press('Delete');
  await showCanvas(page, 'Form');
  await page.getByRole('tab', { name: 'Nodes' }).click();
  await expect(page.getByRole('combobox', { name: 'Column for person.name' })).toHaveValue('');
  await page.keyboard.press('Control+Z');
  await expect(page.getByRole('combobox', { name: 'Column for person.name' })).toHaveValue('name');
  await showCanvas(page);
  await button(page, 'Preview graph').click();
  await expect(page.getByRole('dialog').locator('.react-flow__node')).toHaveText([/Al/, /Bo/, /T1/]);
  await page.keyboard.press('Escape');

  const placed = await shape(page, /^team, /).evaluate((node) => node.style.transform);
  await button(page, 'Save').click();
  await expect(button(page, 'Update')).toBeVisible();
  await page.reload();
  await expect.poll(() => shape(page, /^team, /).evaluate((node) => node.style.transform)).toBe(placed);
  await button(page, 'Load').click();
  await page.getByRole('link', { name: 'Explore the graph' }).click();
  await page.getByRole('link', { name: 'IN 2' }).click();
  await expect(page.getByRole('table', { name: 'IN' }).getByRole('row', { name: 'B T1 0.5' })).toBeVisible();
});

test('a card is shown on the canvas before it is applied; Undo and Redo cross it; the draft outlives a reload', async ({
  page,
  admin,
}) => {
  await withStaff(admin);
  const { id } = await admin.command('saveMapping', {
    mapping: mappingOf('hr', { nodes: [person()], extra: ['name', 'team'] }),
  });
  await open(page, `/mappings/${id}?view=canvas`);
  const copilot = copilotOn(page);
  await copilot.ask('Map this file');
  await expect(shape(page, /^team, .*added by the card/)).toBeVisible();
  await expect.poll(overlapsOn(page)).toBe(0);
  await expect(button(page, 'Update')).toBeDisabled();
  await button(copilot.panel, 'Apply').click();
  await expect(page.locator('[data-change]')).toHaveCount(0);
  await button(page, 'Undo the last edit').click();
  await expect(shape(page, /^team, /)).toHaveCount(0);
  await expect(copilot.card(/Mapping card/)).toContainText('Undone');
  await button(page, 'Redo').click();

  page.on('dialog', (dialog) => dialog.accept());
  await page.reload();
  await expect(page.getByText('Restored, not saved')).toBeVisible();
  await shape(page, /^team, /).focus();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('combobox', { name: 'Column for team.code' })).toHaveValue('team');
  await page.keyboard.press('Escape');
  await button(page, 'Update').click();
  await expect(copilot.card(/Mapping card/)).toContainText('Done');
});

test('the ontology is drawn, edited, exported and imported', async ({ page, admin }) => {
  await withStaff(admin);
  await admin.command('saveMapping', { mapping: mappingOf('staff', { source: 'hr', nodes: [person()] }) });
  await open(page, '/ontology?view=canvas');
  await expect(shape(page, /^Person, /)).toContainText('Fed by hr');
  await expect(page.locator('.react-flow__edge').filter({ hasText: 'IN ·' })).toContainText('No source feeds it');
  await drag(page, button(page, 'Entity'), [380, 700]);
  await page.getByRole('dialog').getByRole('textbox', { name: 'Name', exact: true }).fill('Site');
  await button(page.getByRole('dialog'), 'Close').click();
  await drag(page, dotOf(shape(page, /^Team, /)), shape(page, /^Site, /));
  await expect(page.getByRole('dialog').getByLabel('To', { exact: true })).toHaveValue('Site');
  await button(page.getByRole('dialog'), 'Close').click();

  await button(page, 'OWL').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Export Turtle' }).click(),
  ]);
  const buffer = readFileSync(await download.path());
  for (const _ of ['relationship', 'name', 'entity']) await button(page, 'Undo the last edit').click();
  await expect(button(page, 'Save')).toBeDisabled();
  await button(page, 'OWL').click();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('menuitem', { name: 'Import Turtle' }).click(),
  ]);
  await chooser.setFiles({ name: 'mine.ttl', mimeType: 'text/turtle', buffer });
  await expect(page.getByRole('dialog')).toContainText('Site');
  await button(page, 'Add to the editor').click();
  await button(page, 'Save').click();
  await expect(page.getByText('The ontology is saved.')).toBeVisible();

  await showCanvas(page, 'Form');
  await page.getByRole('button', { name: /^Person keyed/ }).click();
  await expect(page.getByRole('region', { name: 'Its mappings' })).toContainText('staff');
  await page.getByRole('link', { name: 'Start a mapping' }).click();
  await expect(page.getByRole('heading', { name: 'New mapping' })).toBeVisible();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('more people');
  await page.getByRole('combobox', { name: 'Source' }).fill('hr');
  await button(page, 'More ways to save').click();
  await page.getByRole('menuitem', { name: 'Save and create another' }).click();
  await expect(page.getByRole('heading', { name: 'New mapping' })).toBeVisible();
  await goTo(page, 'Mappings');
  await expect(page.getByRole('row', { name: /more people/ })).toContainText('Person');
});

test('each gesture is one step to undo, and nothing on the canvas is lost unasked', async ({ page, admin }) => {
  await withStaff(admin);
  const nodes = [computing({ name: 'concat(column("name"), column("team"))' }), team()];
  const { id } = await admin.command('saveMapping', { mapping: mappingOf('hr', { nodes, extra: ['boss'] }) });
  await open(page, `/mappings/${id}?view=canvas`);
  const [boss, teamBox] = [shape(page, 'Field boss'), shape(page, /^team, /)];
  const placeOf = (node) => node.evaluate(({ style }) => style.transform);
  await button(page.getByRole('group', { name: 'Fields' }), 'boss').click();
  await drag(page, shape(page, 'Field id'), [1100, 180]);
  const moved = await placeOf(shape(page, 'Field id'));
  await button(page, 'Arrange').click();
  await expect(boss).toHaveCount(0);
  await expect.poll(overlapsOn(page)).toBe(0);
  await page.keyboard.press('Control+Z');
  await expect.poll(() => placeOf(shape(page, 'Field id'))).toBe(moved);
  await expect(boss).toHaveCount(1);

  await teamBox.focus();
  await page.keyboard.press('Space');
  await shape(page, 'Field name').focus();
  await page.keyboard.press('Delete');
  await expect(page.getByText('The formula for Person.name is gone.')).toBeVisible();
  await expect(teamBox).toHaveCount(1);

  const asked = [];
  page.on('request', (request) => new URL(request.url()).pathname.endsWith('.data') && asked.push(request.url()));
  await showCanvas(page, 'Form');
  await page.keyboard.press('Control+Z');
  await expect(button(page, 'Update')).toBeDisabled();
  await page.keyboard.press('Control+Shift+Z');
  await showCanvas(page);
  await expect(boss).toHaveCount(1);
  expect(asked).toEqual([]);

  await goTo(page, 'Home');
  await button(page, 'Discard and leave').click();
  await expect(page.getByRole('heading', { name: 'Home' })).toBeVisible();
  await page.goBack();
  await expect(button(page, 'Update')).toBeDisabled();
});
