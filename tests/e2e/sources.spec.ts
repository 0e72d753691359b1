import { workbook } from '../../bench/workbook';
import { startApi } from '../support/api-server';
import { PEOPLE } from '../support/documents';
import { button, csvFile, expect, goTo, open, pickFile, test } from './fixtures';

test('a file’s layout is corrected with a live preview, and the next file is read the same way', async ({
  page,
  admin: _,
}) => {
  const stock = (name, count) => csvFile(name, 'inv_Item;inv_Count', `Bolt;${count}`, 'Nut;9');
  await open(page, '/sources');
  await button(page, 'Upload files').click();
  await page.getByLabel('Files', { exact: true }).setInputFiles(stock('2024-01-31 stock.csv', 4));
  await expect(page.getByText('separated by semicolons, header in row 1')).toBeVisible();
  await button(page, 'Check the layout of 2024-01-31 stock.csv').click();
  await page.getByLabel('Header prefix to drop').fill('inv_');
  await expect(page.getByRole('table', { name: 'First rows' }).getByRole('columnheader')).toHaveText([
    'Row',
    'Item',
    'Count',
  ]);
  await button(page, 'Add file').click();

  await button(page, 'Add files').click();
  await page.getByLabel('Files', { exact: true }).setInputFiles(stock('2024-02-29 stock.csv', 5));
  await button(page, 'Add file').click();
  await expect(page.getByRole('row', { name: /Bolt\s*5/ })).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText(/inv_|columns changed/);
});

test('a row that was taken for units can be kept', async ({ page, admin: _ }) => {
  await open(page, '/sources');
  await button(page, 'Upload files').click();
  await page
    .getByLabel('Files', { exact: true })
    .setInputFiles(csvFile('rates.csv', 'id,buy,sell', ',EUR,USD', 'A,1,2'));
  await expect(page.getByText('Left out row 2, which gives the columns’ units.')).toBeVisible();
  await button(page, 'Check the layout of rates.csv').click();
  const rows = page.getByRole('table', { name: 'First rows' });
  await expect(rows.getByRole('row')).toHaveCount(2);
  await page.getByLabel('The row under the header is a record').check();
  await expect(rows.getByRole('row', { name: /EUR\s*USD/ })).toBeVisible();
  await expect(page.getByText('Left out row 2')).toBeHidden();
});

test('one workbook feeds a source for each sheet', async ({ page, admin: _ }) => {
  const buffer = workbook({
    Households: [['Survey, January'], [], ['Household ID', 'Visited'], ['007', [45_300, 14]], ['008', [45_301, 14]]],
    Individuals: [
      ['Person ID', 'Household ID', 'Age'],
      ['P1', '007', 31],
    ],
    Notes: [['Read me'], ['Ages are in years']],
  });
  await open(page, '/sources');
  await button(page, 'Upload files').click();
  await page
    .getByLabel('Files', { exact: true })
    .setInputFiles({ name: 'survey.xlsx', mimeType: 'application/zip', buffer });
  await page.getByRole('button', { name: 'Add several of its 3 sheets' }).click();
  await page.getByRole('checkbox', { name: 'Notes' }).uncheck();
  await page.getByLabel('Source for Individuals').first().fill('People');
  await expect(button(page, 'Add 2 sheets')).toBeEnabled();
  await button(page, 'Add 2 sheets').click();
  await expect(page.getByRole('table', { name: 'Sources' }).getByRole('link')).toHaveText(['Households', 'People']);
  await page.getByRole('link', { name: 'Households' }).click();
  await expect(page.getByRole('row', { name: /007\s*2024-01-09/ })).toBeVisible();
});

test('an API is connected, mended, pulled, automapped and loaded', async ({ page, admin }) => {
  const results = [
    {
      'staff/personId': 'A',
      'staff/fullName': 'Al',
      'staff/Role': 'Cook',
      'staff/DOB': '1990-02-03',
      teamCode: 'T1',
      shoe: 41,
      contract: 'FT',
    },
    {
      'staff/personId': 'B',
      'staff/fullName': 'Bo',
      'staff/Role': 'Chef',
      'staff/DOB': '1985-11-20',
      teamCode: 'T1',
      shoe: 38,
      contract: 'part-time',
    },
  ];
  const api = await startApi((_, { response }) =>
    api.requests.at(-1).headers.authorization === 'Bearer right' ? { results } : void response.writeHead(401).end(),
  );
  const ontology = structuredClone(PEOPLE);
  ontology.entities[0].properties.push({ name: 'contract_type', type: 'enum', values: ['Full time', 'Part time'] });
  await admin.command('saveOntology', { ontology, baseRevision: 0 });
  await open(page, '/sources');
  await button(page, 'Connect a source').click();
  await button(page, 'Save and pull').click();
  await expect(page.getByRole('alert')).toContainText('Give an http or https address');
  await page.getByRole('combobox', { name: 'Source name' }).fill('survey');
  await page.getByLabel('Address').fill(api.url);
  await page.getByLabel('Credentials').selectOption('bearer');
  await page.getByLabel('Token').fill('wrong');
  await page.getByLabel('Drop a form’s group path').check();
  await button(page, 'Save and pull').click();
  await expect(page.getByRole('alert')).toContainText('refused the credentials');
  await button(page, 'Edit').click();
  await page.getByLabel('Token').fill('right');
  await button(page, 'Save and pull').click();
  await expect(page.getByText('Last pull: 2 records stored.')).toBeVisible();
  await button(page, 'Pull now').click();
  await expect(page.getByText('Last pull: nothing new.')).toBeVisible();
  api.close();

  await page.getByRole('link', { name: 'New, with automap' }).click();
  await expect(page.getByLabel('Each row is one')).toHaveValue('Person');
  await expect(page.getByRole('table', { name: 'Suggestions' })).toContainText('FT → Full time');
  await expect(page.getByLabel('Property for shoe')).toHaveValue('');
  await page.getByLabel('Property for Role').selectOption('Not mapped');
  await button(page, 'Map 5 columns').click();
  await button(page, 'Save').click();
  await button(page, 'Load').click();
  await expect(page.getByText('Current', { exact: true })).toBeVisible();
  await goTo(page, 'Explore');
  await expect(page.getByRole('row', { name: /Al.*1990-02-03.*Full time/ })).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('Cook');
});

test('creating a mapping from a file runs automap, and the button finds what is left', async ({ page, admin }) => {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  await open(page, '/mappings/new');
  await pickFile(page, button(page, 'Detect from a file'), csvFile('people.csv', 'Person No,Wage', 'A,10', 'B,12'));
  await page.getByLabel('Property for Wage').selectOption('Not mapped');
  await button(page, 'Map 1 column').click();
  await button(page, 'Automap').click();
  await expect(page.getByRole('table', { name: 'Suggestions' }).getByRole('combobox')).toHaveValue('Person.pay');
  await button(page, 'Map 1 column').click();
  await expect(page.getByRole('combobox', { name: 'Column for person.pay' })).toHaveValue('wage');
});

test('a page polls until its job ends, and leaves a slow navigation alone', async ({ page, admin }) => {
  const pulls = [];
  const api = await startApi((_, { response }) => void pulls.push(response));
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  await open(page, '/sources');
  await button(page, 'Connect a source').click();
  await page.getByRole('combobox', { name: 'Source name' }).fill('survey');
  await page.getByLabel('Address').fill(api.url);
  await button(page, 'Save and pull').click();
  const polled = () => page.waitForResponse(/\/sources\/[^/]+\.data/);
  for (let count = 0; count < 3; count += 1) await polled();

  const held = [];
  await page.route('**/rules.data*', (route) => held.push(route));
  await goTo(page, 'Rules');
  // Long enough for several polls, each of which would start the navigation again.
  await page.waitForTimeout(1_200);
  expect(held).toHaveLength(1);
  await held[0].continue();
  await expect(page.getByRole('heading', { name: 'Rules', level: 1 })).toBeVisible();

  await page.goBack();
  for (let count = 0; count < 2; count += 1) await polled();
  await expect.poll(() => pulls.length).toBe(1);
  pulls[0].end('[{"id":"A"}]');
  await expect(page.getByText('Last pull: 1 record stored.')).toBeVisible();
  api.close();
});
