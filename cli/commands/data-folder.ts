// The commands for whoever holds a server's data folder.

import { resolve } from 'node:path';
import { counted } from '../../engine/model/wording';
import { resetAnyPassword } from '../../services/access/operator';
import { readSettings } from '../../services/runtime/settings';
import { backUp, restore } from '../../services/storage/backup';
import { DEFAULT_ORIGIN } from '../defaults';
import { dataFolderOf, PACKAGE_ROOT } from '../places';
import { temporaryFolder } from '../scratch-engine';

type Options = { data?: string };

export async function backupCommand(file: string, options: Options): Promise<void> {
  const files = await backUp(dataFolderOf(options), resolve(file), PACKAGE_ROOT, temporaryFolder);
  console.error(`${counted(files, 'file')} → ${file}`);
}

export async function restoreCommand(file: string, options: Options): Promise<void> {
  const files = await restore(resolve(file), dataFolderOf(options), PACKAGE_ROOT);
  console.error(`The database and ${counted(files, 'stored file')} → ${dataFolderOf(options)}`);
}

export async function resetPasswordCommand(email: string, options: Options): Promise<void> {
  const { publicOrigin = DEFAULT_ORIGIN } = readSettings(process.env);
  const token = await resetAnyPassword(dataFolderOf(options), PACKAGE_ROOT, email);
  console.error('Start the server, and open this link within a day:');
  console.log(`${publicOrigin}/reset/${token}`);
}
