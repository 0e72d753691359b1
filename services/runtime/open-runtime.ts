import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { memoised } from '../../engine/model/collections';
import { Refusal } from '../../engine/model/refusal';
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
import { hashToken, newToken } from '../secrets';
import { prepareJob } from '../sources/import-files';
import { pullJob } from '../sources/pull-job';
import { stageJob } from '../sources/upload';
import { trimCache } from '../storage/cache';
import { tendReserve } from '../storage/reserve';
import { tidyStores } from '../storage/tidy';
import { createAuth } from './auth';
import { CACHE_FOLDER, claimDataFolder, DATABASE_FILE, SHARED_FOLDER, STORE_FOLDER, secretIn } from './data-folder';
import { openDatabase } from './database';
import type { OpenPostgres } from './postgres';
import { repeat } from './repeat';
import type { Runtime } from './runtime';
import type { Settings } from './settings';
import { Throttle } from './throttle';

export interface RuntimeOptions
  extends Partial<
    Pick<
      Settings,
      'defaultModel' | 'allowedAddresses' | 'secret' | 'oidc' | 'databaseUrl' | 'storeUrl' | 'trinoUrl' | 'cacheBytes'
    >
  > {
  dataFolder: string;
  packageRoot: string;
  origin: string;
  log: Logger;
  /** False leaves loads, pulls, pushes and schedules to other processes. */
  takesJobs?: boolean;
}

const TRIM_EVERY_MS = 5_000;

async function openState({ dataFolder, packageRoot, databaseUrl, storeUrl }: RuntimeOptions): Promise<OpenPostgres> {
  if (
    (databaseUrl && existsSync(join(dataFolder, DATABASE_FILE))) ||
    (storeUrl && existsSync(join(dataFolder, STORE_FOLDER)))
  )
    throw new Refusal(
      `${dataFolder} holds data that DATABASE_URL or STORE_URL would hide. Unset those, or use “mapwright move” and then another --data folder.`,
    );
  // Shows at once a bucket that is missing, or credentials that are wrong.
  if (storeUrl) await new (await import('../../engine/run/bucket')).Bucket(`${storeUrl}/${SHARED_FOLDER}`).list();
  if (databaseUrl)
    return (await import('./postgres')).openPostgres(databaseUrl, packageRoot, storeUrl ? 'shared' : 'alone');
  const db = await openDatabase(dataFolder, packageRoot);
  return { db, close: () => db.$disconnect() };
}

export async function openRuntime(options: RuntimeOptions): Promise<Runtime & { close(): Promise<void> }> {
  const {
    dataFolder,
    packageRoot,
    origin,
    log,
    defaultModel,
    oidc,
    allowedAddresses = [],
    storeUrl,
    cacheBytes = 0,
    takesJobs = true,
  } = options;
  const isAlone = !options.databaseUrl || !storeUrl;
  const release = await claimDataFolder(dataFolder);
  await tendReserve(dataFolder);
  const { db, close: closeState } = await openState(options).catch((error) =>
    release().then(() => Promise.reject(error)),
  );
  const secret = options.secret ?? (await secretIn(dataFolder));
  const root = join(dataFolder, storeUrl ? CACHE_FOLDER : STORE_FOLDER);
  const storeOf = memoised(
    (workspaceId: string) =>
      new Store({ root: join(root, workspaceId), durable: true, bucket: storeUrl && `${storeUrl}/${workspaceId}` }),
  );
  await tidyStores(db, root, storeOf, isAlone);
  // This store only takes what DuckDB spills.
  const engine = await Engine.open(new Store({ root: join(root, SHARED_FOLDER), durable: false }));
  const engineFor = (workspaceId: string): Engine => engine.over(storeOf(workspaceId));

  const workers = new Workers(join(packageRoot, 'build', 'cli', 'worker.js'), engine.store, options.trinoUrl);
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
  const jobs = new JobRunner({
    db,
    workers,
    storeOf,
    handlers,
    log,
    isAlone,
    takesJobs,
    tendReserve: () => tendReserve(dataFolder),
  });
  await jobs.start();
  const stops = [
    takesJobs && runSchedules(db, jobs, log),
    storeUrl && repeat(TRIM_EVERY_MS, () => trimCache(db, root, cacheBytes), log, 'Could not trim the cache'),
  ];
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
    // Several processes must take the same link.
    setupToken: isAlone ? newToken() : hashToken(`setup ${secret}`),
    async close() {
      for (const stop of stops) if (stop) await stop();
      await jobs.stop();
      workers.close();
      engine.close();
      await closeState();
      await release();
    },
  };
}
