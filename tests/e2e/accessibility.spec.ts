import { Client } from '../../bench/server';
import { button, copilotOn, expect, inspecting, open, signInAs, test, withSampleCompany } from './fixtures';

const DIALOGS = [
  ['/', /^Search/],
  ['/sources', 'Upload files'],
  ['/sources', /^Connect/],
  ['/importers', /importer/],
  ['/importers', /transformer/],
  ['/ontology', 'History'],
  ['/rules', /rule/],
  ['/loads', /schedule/i],
  ['/mappings/new?source=staff', 'Automap'],
  ['/mappings/new?source=staff&entity=Employee&view=canvas', 'Preview graph'],
  ['/ontology?view=canvas', 'Entity'],
  ['/explore', 'Filter'],
  ['/outputs', 'New destination'],
  ['/account', 'New token'],
  ['/members', 'Invite'],
];

const PAGES = [
  '/',
  '/sources',
  '/importers',
  '/ontology',
  '/ontology?view=canvas',
  '/mappings',
  '/mappings/new',
  '/rules',
  '/loads',
  '/explore',
  '/explore?q=work',
  '/explore?relationship=WORKS_IN',
  '/vault',
  '/outputs',
  '/members',
  '/audit',
  '/erasure',
  '/account',
  '/settings',
];

const THEMES = ['light', 'dark'];

test('in either theme, beside the copilot, no page overflows or has a serious barrier', async ({
  page,
  admin,
  context,
}) => {
  test.slow();
  const { found, check, visit } = inspecting(page, THEMES);
  const lastLink = async (path, start) => {
    await open(page, path);
    return page
      .getByRole('main')
      .locator(`a[href^="${start}"]:not([href^="/mappings/new"])`)
      .last()
      .getAttribute('href');
  };
  for (const path of ['/', '/sources', '/ontology', '/mappings', '/loads', '/explore']) await visit(path);
  await withSampleCompany(admin);
  await copilotOn(page).ask('Delete the staff mapping');
  for (const path of PAGES) await visit(path);
  const source = await lastLink('/sources', '/sources/');
  for (const path of [
    source,
    `${source}?view=metadata`,
    `${source}?view=connections`,
    await lastLink(source, '/sources/files/'),
    await lastLink('/loads', '/loads/'),
    await lastLink('/explore', '/explore/node'),
  ])
    await visit(path);
  const mapping = await lastLink('/mappings', '/mappings/');
  await visit(`${mapping}?view=canvas`);
  await open(page, mapping);
  for (const tab of await page.getByRole('tab').all()) await tab.click().then(check);
  await context.clearCookies();
  await visit('/sign-in');
  expect(found).toEqual([]);
});

test('in either theme, no dialog or page for newcomers has a serious barrier', async ({ page, server, context }) => {
  test.slow();
  const { found, check, visit } = inspecting(page, THEMES);
  await visit(server.setupLink);
  const admin = await Client.signedInAt(server.setupLink);
  await signInAs(context, admin);
  await withSampleCompany(admin);
  for (const [path, name] of DIALOGS) {
    await open(page, path);
    await button(page, name).first().click();
    await expect(page.getByRole('dialog')).toHaveCSS('opacity', '1');
    await check();
  }
  await page.getByLabel('Email').fill('new@example.com');
  await button(page, 'Create invitation').click();
  const link = await page.getByLabel('Invitation link').inputValue();
  await context.clearCookies();
  await visit(link);
  expect(found).toEqual([]);
});
