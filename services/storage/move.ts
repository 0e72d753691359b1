// Copies an embedded installation to PostgreSQL and a bucket. The data folder stays as it is.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../engine/model/refusal';
import { Bucket } from '../../engine/run/bucket';
import type { Prisma } from '../../prisma/generated/client';
import { TRANSIENT } from '../jobs/job';
import { claimDataFolder, requireDataFolder, SECRET_FILE, STORE_FOLDER, secretIn } from '../runtime/data-folder';
import { openDatabase } from '../runtime/database';
import { openPostgres } from '../runtime/postgres';
import type { Db } from '../runtime/runtime';
import type { Settings } from '../runtime/settings';
import { namedFiles } from './named-files';

/** Each after those that it refers to. The value says whether the database numbers its rows. */
const MODELS: Record<Prisma.ModelName, boolean> = {
  User: false,
  Session: false,
  Account: false,
  Verification: false,
  PasswordReset: false,
  Workspace: false,
  Member: false,
  ApiToken: false,
  Invitation: false,
  OntologyRevision: false,
  RulesRevision: false,
  Preparer: false,
  Source: false,
  File: false,
  Batch: false,
  BatchFile: false,
  Watermark: false,
  Mapping: false,
  MappingRevision: false,
  RetiredMapping: false,
  Job: false,
  Version: false,
  Recipe: false,
  MappingRun: false,
  Schedule: false,
  Destination: false,
  Conversation: false,
  Message: true,
  Attachment: true,
  Card: false,
  AuditEntry: true,
};
const ROWS_AT_ONCE = 200;
const LONGEST_MS = 6 * 3_600_000;

interface Rows {
  findMany(page: { skip: number; take: number }): Promise<object[]>;
  createMany(rows: { data: object[] }): Promise<unknown>;
}
const rowsOf = (db: Db, model: string): Rows => Reflect.get(db, model.charAt(0).toLowerCase() + model.slice(1));

async function copyRows(from: Db, tx: Db): Promise<number> {
  let count = 0;
  for (const [model, isNumbered] of Object.entries(MODELS)) {
    for (let skip = 0, isLast = false; !isLast; skip += ROWS_AT_ONCE) {
      const data = await rowsOf(from, model).findMany({ skip, take: ROWS_AT_ONCE });
      await rowsOf(tx, model).createMany({ data });
      count += data.length;
      isLast = data.length < ROWS_AT_ONCE;
    }
    if (isNumbered)
      await tx.$executeRawUnsafe(`SELECT setval(pg_get_serial_sequence('"${model}"', 'id'), max(id)) FROM "${model}"`);
  }
  await tx.job.deleteMany({ where: TRANSIENT });
  return count;
}

/** The files go first, and the rows in one transaction, so a move that is cut off can simply be run again. */
export async function move(
  folder: string,
  packageRoot: string,
  { databaseUrl, storeUrl, secret }: Settings,
): Promise<{ files: number; rows: number }> {
  requireDataFolder(folder);
  if (!databaseUrl || !storeUrl) throw new Refusal('Set DATABASE_URL and STORE_URL to where it should go.');
  if (existsSync(join(folder, SECRET_FILE)) && (await secretIn(folder)) !== secret)
    throw new Refusal(
      `Set MAPWRIGHT_SECRET to the contents of ${join(folder, SECRET_FILE)}, which the stored keys are encrypted with.`,
    );
  const release = await claimDataFolder(folder);
  const from = await openDatabase(folder, packageRoot);
  const { db, close } = await openPostgres(databaseUrl, packageRoot, 'alone');
  try {
    if (await db.workspace.count()) throw new Refusal('That database has workspaces already. Give an empty one.');
    let files = 0;
    for (const { id } of await from.workspace.findMany()) {
      const bucket = new Bucket(`${storeUrl}/${id}`);
      for (const key of await namedFiles(from, id)) {
        await bucket.write(key, join(folder, STORE_FOLDER, id, key));
        files += 1;
      }
    }
    return { files, rows: await db.$transaction((tx) => copyRows(from, tx), { timeout: LONGEST_MS }) };
  } finally {
    await Promise.all([close(), from.$disconnect(), release()]);
  }
}
