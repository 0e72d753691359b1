import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { startPostgres } from '../../bench/servers/postgres';
import { csv, link, mappingOf, PEOPLE, person, team } from '../support/documents';
import { button, choose, copilotOn, expect, goTo, inspecting, open, test } from './fixtures';

const STAFF = csv('id,name,team,phone,site', 'A,Al,T1,111,North', 'B,Bo,T1,222,North');

async function withStaff(admin, more = {}) {
  await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const source = await admin.command('addFiles', {
    source: 'hr',
    files: [await admin.upload('2024-02-01.csv', STAFF)],
  });
  const mapping = mappingOf('Staff', {
    source: 'hr',
    nodes: [person('name'), team()],
    relations: [link('IN')],
    ...more,
  });
  return { source, ...(await admin.command('saveMapping', { mapping })) };
}

const tab = (page, name) => page.getByRole('tab', { name }).click();

test('a vault is derived and added to from its source’s page, loaded, and looked at', async ({ page, admin }) => {
  const { source } = await withStaff(admin);
  const { found, check } = inspecting(page);
  const [panel, dialog] = [page.getByRole('region', { name: 'Mappings' }), page.getByRole('dialog')];
  const save = async () => {
    await button(dialog, 'Save').click();
    await expect(dialog).toHaveCount(0);
  };
  await open(page, `/sources/${source}`);
  await button(panel, 'Derive from this mapping').click();
  await expect(dialog).toContainText('Feed link_in from “person” and “team”');
  await save();

  await tab(page, 'Metadata');
  await page.getByLabel('Select phone').check();
  await button(page, 'Map to satellite').click();
  await button(dialog, 'Save').click();
  await expect(dialog).toContainText('sat_person_hr is fed by this mapping already');
  await dialog.getByLabel('Name').fill('phones');
  await dialog.getByLabel('Type').selectOption('multi-active-delta');
  await choose(page, 'Sequence', /^phone/);
  await check();
  await save();
  await page.getByLabel('Select phone').uncheck();
  await page.getByLabel('Select site').check();
  await button(page, 'Map to reference table').click();
  await dialog.getByLabel('Name').fill('sites');
  await save();
  await button(panel, 'Edit hub_person').click();
  await dialog.getByLabel('Load').selectOption('full');
  await save();
  await expect(page.getByRole('row', { name: /^Select site/ })).toContainText('the reference table sites');
  await check();

  await tab(page, 'Connections');
  const steps = page.getByRole('table', { name: 'Load steps' });
  await expect(steps.getByRole('row', { name: /eff_person_hr/ })).toContainText('Not loaded');
  await admin.load();
  await page.reload();
  await expect(steps.getByRole('row', { name: /ref_sites/ })).toContainText(/Loaded\s*1/);
  await check();
  await steps.getByRole('link', { name: 'sat_person_phones' }).click();
  await expect(dialog.getByRole('row', { name: /222/ })).toContainText('2024-02-01');
  await tab(page, 'SQL');
  await expect(dialog.getByRole('region', { name: /The SQL of/ })).toContainText('string_agg');
  await check();
  await page.keyboard.press('Escape');
  await page.getByRole('radiogroup', { name: 'View' }).getByText('Diagram').click();
  await page.locator('.react-flow__node').filter({ hasText: 'link_in' }).click();
  await expect(dialog.getByRole('columnheader')).toHaveText([
    'hk',
    'person_hk',
    'team_hk',
    'load_dts',
    'record_source',
  ]);
  expect(found).toEqual([]);
});

test('a source with no mapping feeds a shared link, for the vault alone', async ({ page, admin }) => {
  await withStaff(admin, {
    vault: { hubs: [{ node: 'person' }, { node: 'team' }], links: [{ name: 'in', hubs: ['person', 'team'] }] },
  });
  const source = await admin.command('addFiles', {
    source: 'old',
    files: [await admin.upload('2023-01-01.csv', csv('worker,code', 'Z,T9'))],
  });
  const [panel, dialog] = [page.getByRole('region', { name: 'Mappings' }), page.getByRole('dialog')];
  const start = async (kind) => {
    await button(panel, 'New').click();
    await page.getByRole('menuitem', { name: kind, exact: true }).click();
  };
  await open(page, `/sources/${source}`);
  await start('Hub');
  await dialog.getByLabel('Hub of').selectOption({ label: 'Person' });
  await choose(page, 'Column for id', /^worker/);
  await button(dialog, 'Save').click();
  await expect(panel).toContainText('hub_person');
  await start('Hub');
  await dialog.getByLabel('Hub of').selectOption({ label: 'Team' });
  await choose(page, 'Column for code', /^code/);
  await button(dialog, 'Save').click();
  await expect(panel).toContainText('hub_team');
  await start('Link');
  await choose(page, 'Name', 'in');
  await expect(dialog).toContainText('Shared with “Staff”');
  await button(dialog, 'Save').click();
  await expect(panel).toContainText('link_in');
  expect((await admin.load()).report).toMatchObject({ nodes: { Person: 2 }, vault: { hub_person: 3, link_in: 3 } });
});

test('the copilot’s vault card opens the Vault step', async ({ page, admin }) => {
  const { id } = await withStaff(admin);
  await open(page, `/mappings/${id}`);
  const copilot = copilotOn(page);
  await copilot.ask('Propose a Data Vault for this');
  await expect(copilot.card(/Mapping card/)).toContainText('2 link_in');
  await button(copilot.panel, 'Apply').click();
  await button(page, 'Remove hub_team').click();
  await expect(page.getByRole('list', { name: /The vault of/ }).getByRole('listitem')).toHaveText([
    /hub_person/,
    /sat_person_hr/,
  ]);
  await button(page, 'Update').click();
  await expect(button(page, 'Update')).toBeDisabled();
  await goTo(page, 'Vault');
  await expect(page.getByRole('row', { name: /sat_person_hr/ })).toContainText('Not loaded');
});

test('a version is downloaded and pushed, and a held push is rebuilt', async ({ page, admin }) => {
  const postgres = await startPostgres();
  try {
    await withStaff(admin, { vault: { hubs: [{ node: 'person' }] } });
    await admin.load();
    const { found, check } = inspecting(page);
    await open(page, '/outputs');
    await page.getByLabel('Format').selectOption('graphml');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download' }).click(),
    ]);
    expect(Buffer.from(unzipSync(readFileSync(await download.path()))['graph.graphml']).toString()).toContain(
      '<node id="Person/A">',
    );

    await button(page, 'New destination').click();
    const dialog = page.getByRole('dialog');
    const { host, port, database, user, password } = postgres.login;
    for (const [label, text] of Object.entries({
      Name: 'Warehouse',
      Host: host,
      Port: `${port}`,
      Database: database,
      User: user,
      Password: password,
    }))
      await dialog.getByLabel(label, { exact: true }).fill(text);
    await dialog.getByLabel('Encryption').selectOption('encrypt');
    await dialog.getByLabel('Push each version').check();
    await check();
    await button(dialog, 'Save').click();
    await button(page, 'Push now').click();
    await expect(page.getByText('Has version 1')).toBeVisible();

    await admin.command('addFiles', {
      source: 'hr',
      files: [await admin.upload('2024-01-01.csv', csv('id,name,team', 'A,Al,T2'))],
    });
    await admin.load();
    await page.reload();
    await expect(page.getByText('1 row of hub_person would change or go.')).toBeVisible();
    await check();
    await button(page, 'Rebuild').click();
    await button(dialog, 'Rebuild').click();
    await expect(page.getByText('Has version 2')).toBeVisible();
    expect(
      (
        await postgres.query(
          "SELECT extract(month FROM load_dts)::int AS month FROM mapwright.hub_person WHERE id = 'A'",
        )
      ).rows,
    ).toEqual([{ month: 1 }]);
    expect(found).toEqual([]);
  } finally {
    await postgres.stop();
  }
});

test('a destination and a connection ask for their password as soon as its encryption changes', async ({
  page,
  admin,
  server,
}) => {
  // The pull that follows ends at once, since no database answers at the test's own server.
  const { hostname: host, port } = new URL(server.origin);
  const login = { kind: 'postgres', host, port: Number(port), database: 'dw', user: 'loader' };
  await admin.command('saveDestination', { destination: { ...login, name: 'Warehouse' }, secret: 'open sesame' });
  const connection = { ...login, reads: 'table', text: 'staff' };
  const id = await admin.command('saveConnection', { name: 'hr', connection, secret: 'open sesame' });
  const dialog = page.getByRole('dialog');
  const [password, request] = [dialog.getByLabel('Password', { exact: true }), dialog.getByText('Enter it again')];
  for (const path of ['/outputs', `/sources/${id}?view=connections`]) {
    await open(page, path);
    if (path === '/outputs') await button(page, 'Manage').click();
    await page.getByRole(path === '/outputs' ? 'menuitem' : 'button', { name: /^Edit/ }).click();
    await dialog.getByLabel('Encryption').selectOption('off');
    await expect(request).toBeVisible();
    await expect(password).not.toHaveAttribute('placeholder');
    await dialog.getByLabel('Encryption').selectOption('verify');
    await expect(request).toBeHidden();
    await expect(password).toHaveAttribute('placeholder', /^Stored/);
    await dialog.getByLabel('Encryption').selectOption('off');
    await password.fill('open sesame');
    await expect(request).toBeHidden();
    await dialog.getByRole('button', { name: /^Save/ }).click();
    await expect(dialog).toBeHidden();
  }
});
