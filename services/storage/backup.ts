// A backup is a tar file of a data folder: one moment's database, and the stored files that it names.

import { existsSync } from 'node:fs';
import { copyFile, link, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createClient } from '@libsql/client';
import { create, extract } from 'tar';
import { distinct } from '../../engine/model/collections';
import { asRefusal, Refusal } from '../../engine/model/refusal';
import { sync } from '../../engine/run/store';
import {
  claimDataFolder,
  DATABASE_FILE,
  requireDataFolder,
  SECRET_FILE,
  SHARED_FOLDER,
  STORE_FOLDER,
} from '../runtime/data-folder';
import { databaseUrl, openDatabase } from '../runtime/database';
import { namedFiles } from './named-files';

const TRIES = 3;

/** The paths of the stored files that the folder's database names. It is brought up to this release first. */
async function pathsNamedIn(folder: string, packageRoot: string): Promise<string[]> {
  const db = await openDatabase(folder, packageRoot);
  try {
    const paths: string[] = [];
    for (const { id } of await db.workspace.findMany()) {
      paths.push(...(await namedFiles(db, id)).map((key) => join(STORE_FOLDER, id, key)));
    }
    await db.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
    return paths;
  } finally {
    await db.$disconnect();
  }
}

/** Makes `copy` a data folder. Its files are links, so that a clean-up on the server takes nothing from it. */
async function snapshot(folder: string, copy: string, packageRoot: string): Promise<string[]> {
  // Only a reader, which neither waits for the server nor holds it up.
  const client = createClient({ url: databaseUrl(folder), timeout: 10_000 });
  await client.execute({ sql: 'VACUUM INTO ?', args: [join(copy, DATABASE_FILE)] }).finally(() => client.close());
  const paths = [
    ...(existsSync(join(folder, SECRET_FILE)) ? [SECRET_FILE] : []),
    ...(await pathsNamedIn(copy, packageRoot)),
  ];
  for (const parent of distinct(paths.map(dirname))) await mkdir(join(copy, parent), { recursive: true });
  for (const path of paths)
    await link(join(folder, path), join(copy, path)).catch(() => copyFile(join(folder, path), join(copy, path)));
  return [DATABASE_FILE, ...paths];
}

/** `makeFolder` gives a new folder that is removed when the process ends. Gives the number of files. */
export async function backUp(
  folder: string,
  file: string,
  packageRoot: string,
  makeFolder: (prefix: string) => string,
): Promise<number> {
  requireDataFolder(folder);
  if (existsSync(file)) throw new Refusal(`${file} exists already. Choose another name.`);
  await mkdir(dirname(file), { recursive: true });
  const pending = join(makeFolder(join(dirname(file), '.backup-')), 'pending');
  for (let tries = 1; ; tries += 1) {
    // The server clears this folder at its start, should the command be killed.
    await mkdir(join(folder, STORE_FOLDER, SHARED_FOLDER, 'scratch'), { recursive: true });
    const copy = makeFolder(join(folder, STORE_FOLDER, SHARED_FOLDER, 'scratch', 'backup-'));
    // A file that has gone was cleaned up or erased after the database was read.
    const paths = await snapshot(folder, copy, packageRoot).catch((error) =>
      error.code === 'ENOENT' && tries < TRIES ? undefined : Promise.reject(error),
    );
    if (!paths) continue;
    await create(
      { file: pending, cwd: copy, mode: 0o600, strict: true, portable: true, gzip: /\.t?gz$/.test(file) },
      paths,
    );
    await sync(pending, 'r+');
    await rename(pending, file);
    return paths.length;
  }
}

/** Into a new or empty folder. Nothing is left of a backup that turns out not to be whole. */
export async function restore(file: string, folder: string, packageRoot: string): Promise<number> {
  if (!existsSync(file)) throw new Refusal(`There is no file ${file}.`, 'missing');
  const release = await claimDataFolder(folder);
  const unpacked = join(folder, '.restoring');
  try {
    await rm(unpacked, { recursive: true, force: true });
    if ((await readdir(folder)).some((name) => !['lock', 'lost+found'].includes(name)))
      throw new Refusal(`${folder} is not empty. Move it away, or restore to another folder with --data.`);
    await mkdir(unpacked);
    const damaged = (why: string): Refusal => new Refusal(`${file} is no whole backup: ${why}`);
    await extract({
      file,
      cwd: unpacked,
      strict: true,
      preserveOwner: false,
      filter: (_, entry) => 'type' in entry && entry.type === 'File',
    }).catch((error) => {
      throw asRefusal(error) ?? damaged(error.message);
    });
    if (!existsSync(join(unpacked, DATABASE_FILE))) throw damaged('it has no database.');
    const paths = await pathsNamedIn(unpacked, packageRoot);
    const lacking = paths.find((path) => !existsSync(join(unpacked, path)));
    if (lacking) throw damaged(`it lacks ${lacking}.`);
    for (const path of [...paths, DATABASE_FILE]) await sync(join(unpacked, path), 'r+');
    // The database last, since it is what makes this a data folder.
    for (const name of [STORE_FOLDER, SECRET_FILE, DATABASE_FILE])
      if (existsSync(join(unpacked, name))) await rename(join(unpacked, name), join(folder, name));
    return paths.length;
  } finally {
    await rm(unpacked, { recursive: true, force: true });
    await release();
  }
}
