import { readFileSync } from 'node:fs';
import { button, expect, open, test, withSampleCompany } from './fixtures';

test('the graph is searched, filtered, sorted, exported and walked', async ({ page, admin }) => {
  await withSampleCompany(admin);
  await open(page, '/explore');
  await page.getByLabel('Search the graph').fill('work');
  await page.getByRole('region', { name: 'Employee' }).getByRole('link', { name: 'As a table' }).click();
  await page.getByLabel('Search Employee').fill('');
  await expect(page).not.toHaveURL(/q=/);
  await button(page, 'Filter').click();
  await page.getByLabel('Column').selectOption('salary');
  await page.getByLabel('Test').selectOption('least');
  await page.getByLabel('Value').fill('61000');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/where=/);
  await page.getByRole('button', { name: 'salary number' }).click();
  await expect(page).toHaveURL(/sort=salary/);
  await page.reload();
  const names = page.getByRole('table', { name: 'Employee' }).getByRole('link');
  await expect(names.last()).toHaveText('Ines Varga');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  expect(
    readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\n'),
  ).toHaveLength((await names.count()) + 1);

  await page.locator('body[data-ready]').waitFor();
  await page.keyboard.press('Control+K');
  await page.getByRole('textbox', { name: 'Search and commands' }).fill('tomas');
  await expect(page.getByRole('button', { name: /^Tomas Reed/ })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Tomas Reed' })).toBeVisible();
  const nodes = page.locator('.react-flow__node');
  await nodes.first().waitFor();
  const before = await nodes.count();
  await nodes.filter({ hasText: 'Ines Varga' }).click();
  await expect.poll(() => nodes.count()).toBeGreaterThan(before);
  await page.getByRole('link', { name: 'Go to Ines Varga' }).click();
  await expect(page.getByRole('heading', { name: 'Ines Varga' })).toBeVisible();
});

test('the canvas and the code editor are fetched only by pages that show them', async ({ page, admin }) => {
  await withSampleCompany(admin);
  const scripts = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.text().catch(() => '')));
  const hasFetched = async (sign) => (await Promise.all(scripts)).some((script) => script.includes(sign));
  for (const path of ['/', '/ontology', '/explore', '/mappings']) await open(page, path);
  await page.getByRole('table').getByRole('link').first().click();
  await expect(page.getByRole('tab', { name: 'Nodes' })).toBeVisible();
  expect([await hasFetched('react-flow__'), await hasFetched('cm-content')]).toEqual([false, false]);
  await page.getByText('Canvas', { exact: true }).click();
  await expect.poll(() => hasFetched('react-flow__')).toBe(true);
});

test('the mapping list takes under 250 kB of JavaScript', async ({ page, admin: _ }) => {
  await open(page, '/mappings');
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .flatMap(({ name, encodedBodySize }) => (name.endsWith('.js') ? encodedBodySize : [])),
  );
  expect(Math.min(...sizes)).toBeGreaterThan(0);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});
