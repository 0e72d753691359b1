import { ADMIN } from '../../bench/server';
import { button, copilotOn, expect, goTo, open, test } from './fixtures';

// The other journeys do without animations.
test.use({ reducedMotion: 'no-preference' });

test('a CSV becomes a graph: set up, ask, apply, save, load, explore', async ({ page, server }) => {
  await test.step('everything needs sign-in, and the printed link creates the administrator once', async () => {
    await open(page, '/ontology');
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
    await open(page, server.setupLink);
    await page.getByLabel('Name').fill(ADMIN.name);
    await page.getByLabel('Email').fill(ADMIN.email);
    await page.getByLabel('Password', { exact: true }).fill(ADMIN.password);
    await button(page, 'Create account').click();
    await expect(page.getByRole('heading', { name: 'Welcome to Mapwright' })).toBeVisible();
    expect((await fetch(server.setupLink)).status).toBe(403);
  });

  const copilot = copilotOn(page);
  await test.step('an empty workspace gets an ontology card', async () => {
    await page.keyboard.press('ControlOrMeta+j');
    await expect(copilot.panel).toContainText('Built-in assistant, with no language model');
    await copilot.ask('map this file', 'examples/staff.csv');
    const card = copilot.card('Ontology card');
    await expect(card).toContainText('Add the entity Employee, keyed by employee_id');
    await expect(card).toContainText('hire_date (date)');
    await expect(card).toContainText('REPORTS_TO from Employee to one Employee');
  });

  await test.step('Apply and Save bring the kept mapping, with a dry run', async () => {
    await button(copilot.card('Ontology card'), 'Apply').click();
    await expect(copilot.card('Ontology card')).toContainText('Nothing is saved yet');
    await page.getByRole('textbox', { name: 'Name of annual_salary' }).fill('salary');
    await button(page, 'Save').click();
    const card = copilot.card('Mapping card');
    await expect(card.getByRole('region', { name: 'Dry run' })).toContainText(
      /14 Employee.*4 Department.*14 WORKS_IN.*13 REPORTS_TO/,
    );
    await expect(card).toContainText('with staff.csv as its first batch');
  });

  await test.step('Apply fills the editor, and Save stores mapping, source and batch', async () => {
    await button(copilot.card('Mapping card'), 'Apply').click();
    await expect(page.getByRole('combobox', { name: 'Column for employee.salary' })).toHaveValue('annual_salary');
    await button(page, 'Save').click();
    await expect(button(page, 'Update')).toBeDisabled();
    await expect(copilot.card('Mapping card')).toContainText('Done');
    await goTo(page, 'Sources');
    await page.getByRole('link', { name: 'staff', exact: true }).click();
    await expect(page.getByRole('table', { name: 'Batches' })).toContainText('staff.csv');
    await expect(page.getByRole('table', { name: 'Preview' })).toContainText('Managing Director');
  });

  await test.step('Load ends with counts, and Explore shows the graph', async () => {
    await button(page, 'Load').click();
    for (const [label, count] of Object.entries({ Nodes: 18, Relationships: 27, Rejects: 0 })) {
      await expect(page.getByRole('group', { name: label, exact: true })).toHaveText(`${label}${count}`);
    }
    await page.getByRole('link', { name: 'Explore the graph' }).click();
    await page.getByRole('link', { name: 'Tomas Reed' }).click();
    await expect(page.getByRole('row', { name: 'salary 61000 staff.csv, row 3' })).toBeVisible();
    await expect(page.getByRole('table', { name: 'WORKS_IN → Department' })).toContainText('Workshop');
    await expect(page.getByRole('table', { name: 'Employee → REPORTS_TO' }).getByRole('link')).toHaveCount(4);
  });

  await test.step('the conversation survives a reload', async () => {
    await page.reload();
    await expect(copilot.log).toContainText('map this file');
    await expect(copilot.card('Ontology card')).toContainText('Done');
  });
});
