import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/browser.js';

const MAIN_JOB = 'main-job.spec.ts';

export default defineConfig({
  testDir: 'tests/e2e',
  // `npm test` runs the first, and `npm run test:browser` the second.
  projects: [
    { name: 'main', testMatch: MAIN_JOB },
    { name: 'journeys', testIgnore: MAIN_JOB },
  ],
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 860 },
    actionTimeout: 20_000,
    reducedMotion: 'reduce',
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium() },
  },
});
