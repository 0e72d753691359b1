import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { ADMIN, Client, startServer } from '../../bench/server';

export { expect };

/** A refused request is logged by the browser, and is what some journeys are about. */
const REFUSED_REQUEST = /status of 4\d\d/;

export async function open(page, url) {
  await page.goto(url);
  await page.locator('body[data-ready]').waitFor();
}

export async function signInAs(context, client) {
  const [name, value] = client.cookie.split('=');
  await context.addCookies([{ name, value, url: client.origin }]);
}

export const test = base.extend({
  async server({ browserName: _ }, use) {
    const server = await startServer({ program: process.env.SERVER_PROGRAM });
    await use(server);
    await server.stop();
    expect(server.log()).not.toContain('"level":"error"');
  },
  baseURL: ({ server }, use) => use(server.origin),
  async context({ context }, use) {
    const errors = [];
    context.on('weberror', (error) => errors.push(String(error.error())));
    context.on(
      'console',
      (message) => message.type() === 'error' && !REFUSED_REQUEST.test(message.text()) && errors.push(message.text()),
    );
    await use(context);
    expect(errors).toEqual([]);
  },
  /** Signs the browser in as the first administrator, and gives a client for setting a scene. */
  async admin({ server, context }, use) {
    const client = await Client.signedInAt(server.setupLink, ADMIN);
    await signInAs(context, client);
    await use(client);
  },
});

export const csvFile = (name, ...lines) => ({
  name,
  mimeType: 'text/csv',
  buffer: Buffer.from(`${lines.join('\n')}\n`),
});

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

export const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();

export async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('listbox').getByRole('option', { name: option }).click();
}

export async function pickFile(page, opener, file) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), opener.click()]);
  await chooser.setFiles(file);
}

export function copilotOn(page) {
  const panel = page.getByRole('complementary', { name: 'Copilot' });
  const log = panel.getByRole('log');
  return {
    panel,
    log,
    card: (name) => panel.getByRole('article', { name }).last(),
    async ask(text, file) {
      if (!(await panel.isVisible())) await button(page, 'Copilot').click();
      if (file) await pickFile(page, button(panel, 'Attach a file'), file);
      await panel.getByRole('textbox', { name: 'Message' }).fill(text);
      const answered = page.waitForResponse('**/chat');
      await page.keyboard.press('Enter');
      await answered;
      await expect(log).toHaveAttribute('aria-busy', 'false');
    },
  };
}

export async function withSampleCompany(admin) {
  await admin.command('loadSampleCompany');
  await admin.load();
}

const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

/** Runs in the page. */
async function barriers() {
  // A colour that is still changing would be measured half way.
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  const { violations } = await window.axe.run({ resultTypes: ['violations'] });
  return [
    ...violations
      .filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map(({ html, any }) => `${id}: ${any[0]?.message} ${html.slice(0, 120)}`),
      ),
    ...(document.documentElement.scrollWidth > innerWidth ? ['overflows'] : []),
  ];
}

/**
 * Collects in `found` each serious barrier and each overflow of the pages that it checks, in each theme.
 * A check leaves the last theme on, so that pages are opened in each by turns.
 */
export function inspecting(page, themes = ['light']) {
  const [found, order] = [[], [...themes]];
  const check = async () => {
    await expect(page.locator('.mantine-Skeleton-root, .mantine-Loader-root')).toHaveCount(0);
    if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(`${AXE};undefined`);
    for (const colorScheme of order) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
      for (const barrier of await page.evaluate(barriers))
        found.push(`${new URL(page.url()).pathname} ${colorScheme} ${barrier}`);
    }
    order.reverse();
  };
  return { found, check, visit: (path) => open(page, path).then(check) };
}
