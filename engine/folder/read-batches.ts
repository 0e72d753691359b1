// A source's `batches` folder: its files as a workspace had them.
import { randomUUID } from 'node:crypto';
import { join as joinPath } from 'node:path';
import { recount } from '../intake/recount';
import { BATCHES_FILE, FOLDER_SCHEMAS, type KeptTable } from '../model/folder';
import type { Mapping } from '../model/mapping';
import { asRefusal, Refusal } from '../model/refusal';
import type { SourceFile, SourceSettings } from '../model/source';
import type { StagedTable } from '../model/table';
import { quoted } from '../model/wording';
import type { Engine } from '../run/engine';
import { readablePath, type Session } from '../run/session';
import { join, numbered, sql } from '../sql/sql';
import { contentId } from '../sql/step';
import { readOrRefuse } from './read-document';

export interface Reader {
  engine: Engine;
  root: string;
  /** A store that lasts also gives the `hash` under which it has kept the bytes. */
  stage(
    session: Session,
    path: string,
    name: string,
    settings: SourceSettings,
  ): Promise<{ staged: StagedTable; hash?: string; bytes?: number }>;
}

export interface FolderFile extends SourceFile {
  staged: StagedTable;
  hash?: string;
  /** Absent for a file that has only its table. */
  bytes?: number;
  importer?: string;
  transformer?: string;
  lockedRows?: number[];
  /** Only a listed file says. */
  isExcluded?: boolean;
}

export interface DeletedMapping {
  mapping: Mapping;
  deletedAt: string;
  settings: SourceSettings;
  files: (SourceFile & { position: number })[];
}

/** It is written anew, so that the store holds only what has the right columns. */
function takeTable(
  { engine }: Reader,
  folder: string,
  { file, ...kept }: KeptTable,
  isPrepared?: true,
): Promise<StagedTable> {
  const texts = [...numbered('c', kept.columns.length), sql`overflow`, ...(isPrepared ? [sql`failure`] : [])];
  const columns = [
    ...texts.map((name) => sql`CAST(${name} AS VARCHAR) AS ${name}`),
    ...(isPrepared ? [sql`CAST(is_record AS BOOLEAN) AS is_record`] : []),
  ];
  const id = contentId('kept', randomUUID());
  return engine.write(async (session) => {
    const rows = sql`SELECT ${join(columns)} FROM read_parquet(${readablePath(joinPath(folder, file))}, hive_partitioning = false)`;
    await session.writeTable(id, rows, { width: texts.length }).catch((error) => {
      throw asRefusal(error) ?? new Refusal(`${file} is missing, or is not the table that ${BATCHES_FILE} describes.`);
    });
    return recount(session, { ...kept, id, isPrepared, rowCount: 0, rejectedRows: 0 });
  });
}

export async function readBatches(
  reader: Reader,
  folder: string,
): Promise<{ files: FolderFile[]; deleted: DeletedMapping[] }> {
  const listed = (await readOrRefuse(reader.root, joinPath(folder, BATCHES_FILE), FOLDER_SCHEMAS.batches)) ?? {
    files: [],
    deleted: [],
  };
  const taken = new Map<string, StagedTable>();
  const readAs = async (staged: StagedTable, prepared?: KeptTable): Promise<StagedTable> => {
    if (prepared && !taken.has(prepared.file))
      taken.set(prepared.file, await takeTable(reader, folder, prepared, true));
    return taken.get(prepared?.file ?? '') ?? staged;
  };
  const files: FolderFile[] = [];
  for (const { original, prepared, excluded = false, snapshotTime, ...file } of listed.files) {
    const read =
      'table' in original
        ? { hash: original.hash, staged: await takeTable(reader, folder, original.table) }
        : await reader.engine.write((session) =>
            reader.stage(session, joinPath(folder, original.file), file.name, original.layout ?? {}),
          );
    files.push({
      ...file,
      ...read,
      snapshotTime: new Date(snapshotTime).toISOString(),
      isExcluded: excluded,
      table: await readAs(read.staged, prepared),
    });
  }
  const deleted: DeletedMapping[] = [];
  for (const entry of listed.deleted) {
    const pinned: DeletedMapping['files'] = [];
    for (const { position, snapshotTime, prepared } of entry.files) {
      const file = files[position];
      if (!file)
        throw new Refusal(
          `${BATCHES_FILE} has no file at position ${position}, which the deleted mapping ${quoted(entry.mapping.name)} reads.`,
        );
      pinned.push({
        position,
        name: file.name,
        snapshotTime: new Date(snapshotTime).toISOString(),
        table: await readAs(file.staged, prepared),
      });
    }
    deleted.push({ ...entry, files: pinned });
  }
  return { files, deleted };
}
