// Finds Chromium for the browser tests. Run as a script, it fetches one if there is none.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';

// The headless shell comes first: it has no window to draw, and so takes much less processor time.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

export function findChromium() {
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' });

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  // As root on Debian, its package also brings the system libraries that Playwright's download lacks.
  if (!findChromium() && process.getuid?.() === 0 && existsSync('/etc/debian_version'))
    run('apt-get update -qq && apt-get install -y -qq chromium-headless-shell');
  if (!findChromium()) run('npx playwright install --no-shell chromium');
  if (!findChromium()) {
    console.error('No Chromium could be found or fetched. Install one, or set CHROMIUM_PATH.');
    process.exit(1);
  }
}
