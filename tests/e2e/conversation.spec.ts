import { breaksOff, says, startModelServer } from '../support/model-server';
import { button, copilotOn, expect, open, test } from './fixtures';

test('a model is set up and tested; its Markdown is inert; a reply can be stopped and tried again', async ({
  page,
  admin: _,
}) => {
  const model = await startModelServer(
    breaksOff('Let me think', 'hang'),
    says('**Bold** <script>alert(1)</script><b>raw</b> ![pixel](/pixel.png) [here](/elsewhere)'),
  );
  const bodies = [];
  page.on('response', (response) =>
    response.text().then(
      (text) => bodies.push(text),
      () => {},
    ),
  );
  await open(page, '/settings');
  await page.getByLabel('Server address').fill(model.settings.baseUrl);
  await page.getByLabel('API key').fill('sk-very-secret');
  await button(page, 'Test connection').click();
  await expect(page.getByText('The server has 2 models.')).toBeVisible();
  await page.getByRole('combobox', { name: 'Model', exact: true }).click();
  await page.getByRole('option', { name: 'small' }).click();
  await button(page, 'Save model').click();

  const { panel, log } = copilotOn(page);
  await button(page, 'Copilot').click();
  await expect(panel).toContainText(/small · up to 3 samples a column go to 127\.0\.0\.1/);
  await panel.getByRole('textbox', { name: 'Message' }).fill('Hello');
  await button(panel, 'Send').click();
  await expect(log).toContainText('Let me think');
  await button(panel, 'Stop').click();
  await button(log, 'Try again').click();
  await expect(log.locator('strong')).toHaveText('Bold');
  await expect(log).toContainText('<b>raw</b> pixel here (/elsewhere)');
  await expect(log.locator('img, a, b, script')).toHaveCount(0);
  expect(bodies.join()).not.toContain('sk-very-secret');
  model.close();
});

test('files arrive by drop or paste, a PDF gets advice, and conversations are kept apart', async ({
  page,
  admin: _,
}) => {
  await open(page, '/');
  const { panel, log, ask, card } = copilotOn(page);
  await button(page, 'Copilot').click();
  const message = panel.getByRole('textbox', { name: 'Message' });
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['%PDF-1.7'], 'report.pdf'));
    return transfer;
  });
  await message.dispatchEvent('drop', { dataTransfer });
  await expect(panel.getByRole('alert')).toContainText('It is a PDF');
  await ask('Map this file');
  await expect(log).toContainText('Export the table as CSV');

  await button(panel, 'New conversation').click();
  await expect(log).toBeEmpty();
  await message.evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'Site ID\tTown\nS1\tLeeds\n');
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await ask('Add the columns');
  await expect(card('Add 2 columns from pasted.tsv')).toBeVisible();

  await button(panel, 'Conversations').click();
  await button(panel, 'Delete “Add the columns”').click();
  await button(page, 'Delete conversation').click();
  await panel.getByRole('button', { name: /^Map this file \d/ }).click();
  await expect(log).toContainText('report.pdf');
});
