import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { ADMIN, Client, startServer } from '~/bench/server';
import { workbook } from '~/bench/workbook';
import { startProvider } from '../support/oidc';
import { button, copilotOn, expect, goTo, open, pickFile, test, withSampleCompany } from './fixtures';

const switcher = (page) => page.getByRole('button', { name: /^Workspace:/ });

test('a second workspace is apart, a tab stays in its own, and a project folder carries one into the other', async ({
  page,
  admin,
  context,
}) => {
  await withSampleCompany(admin);
  const other = await context.newPage();
  await open(other, '/settings');
  await open(page, '/');
  await switcher(page).click();
  await page.getByRole('menuitem', { name: 'New workspace' }).click();
  await page.getByLabel('Name').fill('Lisbon');
  await button(page, 'Create workspace').click();
  await expect(page.getByRole('heading', { name: 'Welcome to Mapwright' })).toBeVisible();
  await expect(switcher(page)).toHaveText('Lisbon');

  await other.getByLabel('Tenant code').fill('HQ');
  await button(other, 'Save code').click();
  await expect(other.getByText('The tenant code is saved.')).toBeVisible();
  const [download] = await Promise.all([
    other.waitForEvent('download'),
    other.getByRole('link', { name: 'Export with data' }).click(),
  ]);
  await goTo(other, 'Mappings');
  await expect(other.getByRole('link', { name: 'Staff', exact: true })).toBeVisible();
  expect((await admin.command('getSettings')).tenantCode).toBe('');

  await open(page, '/settings');
  const files = Object.entries(unzipSync(readFileSync(await download.path())));
  const buffer = Buffer.from(zipSync(Object.fromEntries(files.map(([name, bytes]) => [`main/${name}`, bytes]))));
  await pickFile(page, button(page, 'Import a zip file'), { name: 'main.zip', mimeType: 'application/zip', buffer });
  await expect(page.getByRole('dialog')).toContainText('Set the tenant code to “HQ”.');
  expect((await admin.command('listMappings')).total).toBe(0);
  await page.getByRole('button', { name: /^Apply \d+ changes/ }).click();
  await expect(page.getByLabel('Tenant code')).toHaveValue('HQ');
  await goTo(page, 'Audit');
  await expect(page.getByRole('row', { name: /Imported a project folder/ })).toBeVisible();

  await goTo(page, 'Settings');
  await button(page, 'Delete workspace').click();
  await page.getByLabel('Type its name').fill('Lisbon');
  await button(page, 'Delete for good').click();
  await expect(switcher(page)).toHaveText('Main');
});

test('an outside assistant’s card waits on the home page, and the audit trail names it', async ({
  page,
  admin,
  server,
}) => {
  await withSampleCompany(admin);
  await open(page, '/');
  await page.getByRole('link', { name: /^Account of/ }).click();
  await button(page, 'New token').click();
  await page.getByLabel('Name').fill('Desk');
  await page.getByLabel('An outside assistant').check();
  await button(page, 'Create token').click();
  const token = await page.getByRole('textbox', { name: 'Token', exact: true }).inputValue();
  await page.keyboard.press('Escape');
  const propose = () =>
    fetch(`${server.origin}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'propose_action', arguments: { action: 'delete', mapping: 'Staff' } },
      }),
    });
  await propose();
  await goTo(page, 'Home');
  await page.getByRole('link', { name: '1 card from “Desk” waits for you.' }).click();
  await copilotOn(page)
    .card(/Delete/)
    .getByRole('button')
    .first()
    .click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Delete/ })
    .click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await goTo(page, 'Audit');
  await page.getByLabel('Any action').selectOption('Deleted a mapping');
  await expect(page.getByRole('row', { name: /Admin Deleted a mapping Staff .*proposed by “Desk”/ })).toBeVisible();

  await page.getByRole('link', { name: /^Account of/ }).click();
  await button(page, 'Revoke Desk').click();
  await button(page, 'Revoke token').click();
  await expect(page.getByText('None yet.')).toBeVisible();
  expect((await propose()).status).toBe(401);
});

test('a password is changed, and reset by an administrator', async ({ page, admin, context }) => {
  await open(page, '/account');
  await page.getByLabel('Current password').fill(ADMIN.password);
  await page.getByLabel('New password').fill('the second password');
  await button(page, 'Change password').click();
  await expect(page.getByText('Your password is changed')).toBeVisible();
  const account = { ...ADMIN, name: 'Colleague', email: 'colleague@example.com' };
  const role = { isAdmin: false, grants: { ontology: 'read', sources: 'read', data: 'read' } };
  await Client.signedInAt(
    `${admin.origin}/join/${await admin.command('invite', { email: account.email, ...role })}`,
    account,
  );
  await goTo(page, 'Members');
  await button(page, 'Reset the password of Colleague').click();
  await button(page, 'Create link').click();
  const link = await page.getByLabel('Reset link').inputValue();
  await context.clearCookies();
  await open(page, link);
  await page.getByRole('textbox', { name: 'Password' }).fill('the chosen password');
  await button(page, 'Save password').click();
  await expect(page.getByRole('link', { name: 'Account of Colleague' })).toBeVisible();
});

test('an invited person joins through single sign-on', async ({ page }) => {
  const provider = await startProvider();
  const server = await startServer({ env: provider.env });
  try {
    const admin = await Client.signedInAt(server.setupLink);
    provider.claims = { sub: 'new', email: 'new@example.com', email_verified: true, name: 'Newcomer' };
    await open(page, `${server.origin}/sign-in`);
    await page.getByRole('link', { name: 'Continue with Larkspur ID' }).click();
    await expect(page.getByText('new@example.com has not been invited')).toBeVisible();
    const token = await admin.command('invite', {
      email: 'new@example.com',
      isAdmin: false,
      grants: { ontology: 'read', sources: 'none', data: 'none' },
    });
    await open(page, `${server.origin}/join/${token}`);
    await page.getByRole('link', { name: 'Continue with Larkspur ID' }).click();
    await expect(page.getByRole('link', { name: 'Account of Newcomer' })).toBeVisible();
  } finally {
    await page.close();
    await server.stop();
    await provider.stop();
  }
});

test('a subject, and then a batch, is erased after a confirmation that says what goes and what is beyond it', async ({
  page,
  admin,
}) => {
  await withSampleCompany(admin);
  const employees = async () => await admin.command('browseTable', { name: 'Employee' });
  const {
    total,
    rows: [
      {
        ends: [[key]],
      },
    ],
  } = await employees();
  const confirm = async (text) => {
    await expect(page.getByRole('dialog')).toContainText(text);
    await expect(page.getByRole('dialog')).toContainText(
      'Backups, downloads and what destinations have received are beyond this',
    );
    await expect(button(page, 'Erase for good')).toBeDisabled();
    await page.getByLabel('I understand').check();
    await button(page, 'Erase for good').click();
  };
  await open(page, '/erasure');
  await page.getByLabel('Entity').selectOption('Employee');
  await page.getByRole('main').getByRole('textbox').fill(key);
  await button(page, 'See what would go').click();
  await confirm(/in “staff”: 1 row/);
  await expect(page.getByRole('row', { name: /Erased One Employee/ })).toBeVisible();
  expect((await employees()).total).toBe(total - 1);

  await admin.upload(
    'budget.xlsx',
    workbook({ Budget: [['item'], ['desks']], Sums: [['sum'], [{ xml: '><f>1+1</f>' }]] }),
  );
  await goTo(page, 'Sources');
  await page.getByRole('link', { name: 'staff', exact: true }).click();
  await page
    .getByRole('button', { name: /^Erase the batch/ })
    .first()
    .click();
  await expect(page.getByRole('dialog')).toContainText('the whole file');
  await expect(page.getByRole('listitem').filter({ hasText: 'budget.xlsx' })).toHaveCount(0);
  await page.getByLabel('budget.xlsx, which is in no source').check();
  await confirm('budget.xlsx, which is in no source: the whole file');
  await expect(page.getByRole('row', { name: /Erased A batch of staff/ })).toBeVisible();
});
