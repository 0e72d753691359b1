import { join } from 'node:path';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { Refusal } from '../../engine/model/refusal';
import { PrismaClient } from '../../prisma/generated/client';
import { migrate, NewerDatabase } from '../../prisma/migrate';

// Transactions take turns on SQLite, so one may wait for many others.
const TRANSACTION_MS = 60_000;

export async function openDatabase(dataFolder: string, packageRoot: string): Promise<PrismaClient> {
  const url = `file:${encodeURI(join(dataFolder, 'mapwright.db')).replace(/[#?]/g, encodeURIComponent)}`;
  await migrate(url, join(packageRoot, 'prisma', 'migrations')).catch((error) => {
    throw error instanceof NewerDatabase
      ? new Refusal(`${dataFolder} was written by a newer Mapwright. Upgrade to open it.`)
      : error;
  });
  return new PrismaClient({
    adapter: new PrismaLibSql({ url }),
    transactionOptions: { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS },
  });
}
