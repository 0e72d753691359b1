import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { ModelSettings } from '../../copilot/brain';
import { Engine } from '../../engine/run/engine';
import { Store } from '../../engine/run/store';
import { JobRunner } from '../jobs/runner';
import { Workers } from '../jobs/workers';
import { cleanUpJob } from '../loads/clean-up';
import { loadJob } from '../loads/load-job';
import { runSchedules } from '../loads/schedules';
import { exportJob } from '../outputs/downloads';
import { pushJob } from '../outputs/push-job';
import { recordsJob } from '../records/records-job';
import { prepareJob } from '../sources/import-files';
import { pullJob } from '../sources/pull-job';
import { sweepUnusedFiles } from '../sources/sweep';
import { stageJob } from '../sources/upload';
import { createAuth } from './auth';
import { claimDataFolder } from './data-folder';
import { openDatabase } from './database';
import type { Runtime } from './runtime';

export interface RuntimeOptions {
  dataFolder: string;
  packageRoot: string;
  origin: string;
  log: Logger;
  defaultModel?: ModelSettings;
  /** The private ranges that pulls and pushes may reach. */
  allowedAddresses?: string[];
}

export async function openRuntime({
  dataFolder,
  origin,
  allowedAddresses = [],
  ...options
}: RuntimeOptions): Promise<Runtime & { close(): Promise<void> }> {
  const { secret, release } = await claimDataFolder(dataFolder);
  const db = await openDatabase(dataFolder, options.packageRoot);
  const root = join(dataFolder, 'store');
  await rm(join(root, 'scratch'), { recursive: true, force: true });
  const store = new Store({ root, durable: true });
  await sweepUnusedFiles(db, store);

  const engine = await Engine.open(store);
  const workers = new Workers(join(options.packageRoot, 'build', 'cli', 'worker.js'), store);
  const jobs = new JobRunner(
    db,
    workers,
    {
      stage: stageJob(store),
      prepare: prepareJob,
      records: recordsJob,
      pull: pullJob(secret, allowedAddresses),
      load: loadJob,
      push: pushJob(secret, allowedAddresses),
      export: exportJob,
      'clean-up': cleanUpJob(store),
    },
    options.log,
  );
  await jobs.start();
  const stopSchedules = runSchedules(db, jobs, options.log);
  return {
    ...options,
    db,
    engine,
    jobs,
    secret,
    auth: createAuth(db, secret, origin),
    setupToken: (await db.member.count()) === 0 ? randomBytes(24).toString('base64url') : undefined,
    async close() {
      await stopSchedules();
      await jobs.stop();
      workers.close();
      engine.close();
      await db.$disconnect();
      await release();
    },
  };
}
