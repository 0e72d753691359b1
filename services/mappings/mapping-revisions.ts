import type { Mapping } from '../../engine/model/mapping';
import type { Mapping as MappingRow } from '../../prisma/generated/client';
import type { Actor } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { listedFields } from './mapping-rows';

/** Writes a mapping as its next revision, or as a new mapping if there is no `previous`. */
export async function writeRevision(
  tx: Db,
  actor: Actor,
  previous: MappingRow | undefined,
  mapping: Mapping,
  fields: Pick<MappingRow, 'sourceId' | 'status' | 'reviewedOn'> & { ontologyRevision: number; note?: string },
): Promise<MappingRow> {
  const { workspaceId, name: author } = actor;
  const { ontologyRevision, note, ...columns } = fields;
  const data = { ...listedFields(mapping), ...columns, revision: (previous?.revision ?? 0) + 1 };
  const row = previous
    ? await tx.mapping.update({ where: { id: previous.id }, data })
    : await tx.mapping.create({ data: { workspaceId, ...data } });
  await tx.mappingRevision.create({
    data: {
      workspaceId,
      mappingId: row.id,
      revision: row.revision,
      document: row.document,
      ontologyRevision,
      author,
      note,
    },
  });
  return row;
}

/** Stores a small change. Nobody has looked at the mapping, so its status stays. */
export async function writeUnreviewed(
  tx: Db,
  actor: Actor,
  row: MappingRow,
  mapping: Mapping,
  note: string,
  asCopy = false,
): Promise<MappingRow> {
  const { ontologyRevision } = await tx.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } });
  const { sourceId, status, reviewedOn } = row;
  return writeRevision(tx, actor, asCopy ? undefined : row, mapping, {
    sourceId,
    status,
    reviewedOn,
    ontologyRevision,
    note,
  });
}
