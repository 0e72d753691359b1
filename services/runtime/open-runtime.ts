import { join } from 'node:path';
import type { Logger } from 'pino';
import { memoised } from '../../engine/model/collections';
import { Engine } from '../../engine/run/engine';
import { Store } from '../../engine/run/store';
import { eraseJob, searchJob } from '../erasure/erase-job';
import type { JobHandler, JobKind } from '../jobs/job';
import { JobRunner } from '../jobs/runner';
import { Workers } from '../jobs/workers';
import { cleanUpJob } from '../loads/clean-up';
import { loadJob } from '../loads/load-job';
import { runSchedules } from '../loads/schedules';
import { sortJob } from '../loads/sort-job';
import { exportJob } from '../outputs/downloads';
import { pushJob } from '../outputs/push-job';
import { unpackJob } from '../project/import-project';
import { recordsJob } from '../records/records-job';
import { newToken } from '../secrets';
import { prepareJob } from '../sources/import-files';
import { pullJob } from '../sources/pull-job';
import { stageJob } from '../sources/upload';
import { tendReserve } from '../storage/reserve';
import { tidyStores } from '../storage/tidy';
import { createAuth } from './auth';
import { claimDataFolder, STORE_FOLDER, secretIn } from './data-folder';
import { openDatabase } from './database';
import type { Runtime } from './runtime';
import type { Settings } from './settings';
import { Throttle } from './throttle';

export interface RuntimeOptions
  extends Partial<Pick<Settings, 'defaultModel' | 'allowedAddresses' | 'secret' | 'oidc'>> {
  dataFolder: string;
  packageRoot: string;
  origin: string;
  log: Logger;
}

export async function openRuntime(options: RuntimeOptions): Promise<Runtime & { close(): Promise<void> }> {
  const { dataFolder, packageRoot, origin, log, defaultModel, oidc, allowedAddresses = [] } = options;
  const release = await claimDataFolder(dataFolder);
  await tendReserve(dataFolder);
  const db = await openDatabase(dataFolder, packageRoot).catch((error) => release().then(() => Promise.reject(error)));
  const secret = options.secret ?? (await secretIn(dataFolder));
  const root = join(dataFolder, STORE_FOLDER);
  const storeOf = memoised((workspaceId: string) => new Store({ root: join(root, workspaceId), durable: true }));
  await tidyStores(db, root, storeOf);
  // This store only takes what DuckDB spills.
  const engine = await Engine.open(new Store({ root: join(root, 'shared'), durable: false }));
  const engineFor = (workspaceId: string): Engine => engine.over(storeOf(workspaceId));

  const workers = new Workers(join(packageRoot, 'build', 'cli', 'worker.js'));
  const handlers: Record<JobKind, JobHandler> = {
    stage: stageJob,
    prepare: prepareJob,
    records: recordsJob,
    pull: pullJob(secret, allowedAddresses),
    load: loadJob,
    push: pushJob(secret, allowedAddresses),
    export: exportJob,
    'clean-up': cleanUpJob,
    sort: sortJob,
    search: searchJob,
    erase: eraseJob,
    unpack: unpackJob,
  };
  const jobs = new JobRunner(db, workers, storeOf, handlers, log, () => tendReserve(dataFolder));
  await jobs.start();
  const stopSchedules = runSchedules(db, jobs, log);
  return {
    db,
    engineFor,
    jobs,
    secret,
    packageRoot,
    origin,
    log,
    defaultModel,
    oidc,
    throttle: new Throttle(),
    auth: createAuth(db, secret, origin),
    setupToken: (await db.member.count()) === 0 ? newToken() : undefined,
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
