import type { StagedTable } from '../../engine/model/table';
import type { File } from '../../prisma/generated/client';
import { type Actor, orMissing } from '../access/scope';
import type { Db } from '../runtime/runtime';

export interface StoredFile {
  id: string;
  name: string;
  bytes: number;
  hash: string;
  hasOriginal: boolean;
  table: StagedTable;
}

export const storedFile = ({ id, name, bytes, hash, hasOriginal, table }: File): StoredFile => ({
  hasOriginal,
  id,
  name,
  hash,
  bytes: Number(bytes),
  table: JSON.parse(table),
});

/** An upload is its uploader's alone until it is in a source. */
export async function ownUpload(db: Db, { workspaceId, userId }: Actor, id: string): Promise<StoredFile> {
  return storedFile(
    orMissing(await db.file.findFirst({ where: { id, workspaceId, uploaderId: userId } }), 'uploaded file'),
  );
}

/** Equal for equal bytes, and in a workbook the same sheet. */
export const fingerprintOf = ({ hash, table }: Pick<StoredFile, 'hash' | 'table'>): string =>
  `${hash} ${table.layout.sheet ?? ''}`;
