import { claimDataFolder, requireDataFolder } from '../runtime/data-folder';
import { openDatabase } from '../runtime/database';
import { issueReset } from './passwords';

/** Gives the token of a one-time link. */
export async function resetAnyPassword(folder: string, packageRoot: string, email: string): Promise<string> {
  requireDataFolder(folder);
  const release = await claimDataFolder(folder);
  const db = await openDatabase(folder, packageRoot);
  return issueReset(db, email.trim().toLowerCase()).finally(() => db.$disconnect().then(release));
}
