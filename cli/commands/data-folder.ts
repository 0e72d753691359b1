// The commands for whoever holds a server's data folder.

import { resolve } from 'node:path';
import { Refusal } from '../../engine/model/refusal';
import { counted } from '../../engine/model/wording';
import { resetAnyPassword } from '../../services/access/operator';
import { readSettings } from '../../services/runtime/settings';
import { backUp, restore } from '../../services/storage/backup';
import { DEFAULT_ORIGIN } from '../defaults';
import { dataFolderOf, PACKAGE_ROOT } from '../places';
import { temporaryFolder } from '../scratch-engine';

type Options = { data?: string };

function requireEmbedded(): void {
  const { databaseUrl, storeUrl } = readSettings(process.env);
  if (databaseUrl || storeUrl)
    throw new Refusal(
      'With DATABASE_URL or STORE_URL, the data folder is not all there is. Use the database’s and the bucket’s own backups.',
    );
}

export async function moveCommand(options: Options): Promise<void> {
  const { move } = await import('../../services/storage/move');
  const { files, rows } = await move(dataFolderOf(options), PACKAGE_ROOT, readSettings(process.env));
  console.error(
    `${counted(rows, 'row')} → PostgreSQL, ${counted(files, 'file')} → the bucket. Start the server with the same settings and a new data folder.`,
  );
}

export async function backupCommand(file: string, options: Options): Promise<void> {
  requireEmbedded();
  const files = await backUp(dataFolderOf(options), resolve(file), PACKAGE_ROOT, temporaryFolder);
  console.error(`${counted(files, 'file')} → ${file}`);
}

export async function restoreCommand(file: string, options: Options): Promise<void> {
  requireEmbedded();
  const files = await restore(resolve(file), dataFolderOf(options), PACKAGE_ROOT);
  console.error(`The database and ${counted(files, 'stored file')} → ${dataFolderOf(options)}`);
}

export async function resetPasswordCommand(email: string, options: Options): Promise<void> {
  const { publicOrigin = DEFAULT_ORIGIN, databaseUrl } = readSettings(process.env);
  const token = await resetAnyPassword(dataFolderOf(options), PACKAGE_ROOT, email, databaseUrl);
  console.error('With the server running, open this link within a day:');
  console.log(`${publicOrigin}/reset/${token}`);
}
