import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { Refusal } from '../../engine/model/refusal';
import { Prisma, PrismaClient } from '../../prisma/generated/client';
import { migrateSqlite, NewerDatabase } from '../../prisma/migrate';
import { DATABASE_FILE } from './data-folder';

// Transactions take turns, so one may wait for many others.
export const TRANSACTION_MS = 60_000;

export const isPostgres = (db: PrismaClient): boolean => 'isPostgres' in db;

export const databaseUrl = (dataFolder: string): string => pathToFileURL(join(dataFolder, DATABASE_FILE)).href;

export async function openDatabase(dataFolder: string, packageRoot: string): Promise<PrismaClient> {
  const url = databaseUrl(dataFolder);
  await migrateSqlite(url, join(packageRoot, 'prisma', 'migrations')).catch((error) => {
    throw error instanceof NewerDatabase
      ? new Refusal(`${dataFolder} was written by a newer Mapwright. Upgrade to open it.`)
      : error;
  });
  return new PrismaClient({
    adapter: new PrismaLibSql({ url }),
    transactionOptions: { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS },
  });
}

/** Rewrites the database and empties its log, since both keep the bytes of deleted rows. */
export async function compact(db: PrismaClient): Promise<void> {
  if (isPostgres(db)) {
    await db.$executeRawUnsafe(
      `VACUUM FULL ${Object.keys(Prisma.ModelName)
        .map((name) => `"${name}"`)
        .join()}`,
    );
    return;
  }
  await db.$executeRaw`VACUUM`;
  // A backup's reader holds the log for a moment.
  while ((await db.$queryRaw<{ busy: bigint }[]>`PRAGMA wal_checkpoint(TRUNCATE)`)[0]?.busy) await setTimeout(200);
}
