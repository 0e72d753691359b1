// What whoever holds the database can do. With SQLite, the server must be stopped.
import { claimDataFolder, requireDataFolder } from '../runtime/data-folder';
import { openDatabase } from '../runtime/database';
import { issueReset } from './passwords';

/** Gives the token of a one-time link. */
export async function resetAnyPassword(
  folder: string,
  packageRoot: string,
  email: string,
  databaseUrl?: string,
): Promise<string> {
  const address = email.trim().toLowerCase();
  if (databaseUrl) {
    const { db, close } = await (await import('../runtime/postgres')).openPostgres(databaseUrl, packageRoot);
    return issueReset(db, address).finally(close);
  }
  requireDataFolder(folder);
  const release = await claimDataFolder(folder);
  const db = await openDatabase(folder, packageRoot);
  return issueReset(db, address).finally(() => db.$disconnect().then(release));
}
