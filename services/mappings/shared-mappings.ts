// Lookups and mappings with intermediate properties, on which rules and other mappings depend.
import { brokenBy, type Neighbours } from '../../engine/model/dependents';
import { isShared } from '../../engine/model/lookups';
import type { Mapping } from '../../engine/model/mapping';
import { Refusal } from '../../engine/model/refusal';
import { listed, quoted } from '../../engine/model/wording';
import type { Mapping as MappingRow } from '../../prisma/generated/client';
import { currentOntology } from '../ontology/read-ontology';
import { currentRules, rulesIn } from '../rules/stored-rules';
import type { Db } from '../runtime/runtime';

const parsed = ({ document }: { document: string }): Mapping => JSON.parse(document);

export const sharedMappings = async (db: Db, workspaceId: string, exceptId = ''): Promise<Mapping[]> =>
  (
    await db.mapping.findMany({
      where: { workspaceId, OR: [{ isShared: true }, { hasVault: true }], id: { not: exceptId } },
      orderBy: { name: 'asc' },
    })
  ).map(parsed);

async function neighboursOf(db: Db, { id, workspaceId }: MappingRow): Promise<Neighbours> {
  const where = { workspaceId, id: { not: id }, OR: [{ isShared: true }, { usesLookups: true }] };
  const retired = (await db.retiredMapping.findMany({ where: { workspaceId } })).map(parsed);
  return {
    ontology: (await currentOntology(db, workspaceId)).ontology,
    mappings: [
      ...(await db.mapping.findMany({ where })).map(parsed),
      ...retired.map((mapping) => ({ ...mapping, name: `${mapping.name} (deleted)` })),
    ],
    rules: rulesIn(await currentRules(db, workspaceId)),
  };
}

/** The rules and mappings, in words, that would stop working without it. */
export const dependentsOf = async (db: Db, row: MappingRow): Promise<string[]> =>
  isShared(parsed(row)) ? brokenBy(await neighboursOf(db, row), parsed(row)) : [];

/** Refuses a change that another mapping's formula cannot do without. Gives the rules that it would make invalid, in words. */
export async function rulesBrokenBy(db: Db, row: MappingRow, replacement: Mapping): Promise<string[]> {
  if (!isShared(parsed(row))) return [];
  const neighbours = await neighboursOf(db, row);
  const mappings = brokenBy({ ...neighbours, rules: [] }, parsed(row), replacement);
  if (mappings.length) throw new Refusal(`This would break a formula of ${listed(mappings)}. Change that first.`);
  return brokenBy(neighbours, parsed(row), replacement);
}

export async function requireUnused(db: Db, row: MappingRow): Promise<void> {
  const users = await dependentsOf(db, row);
  if (users.length) throw new Refusal(`${quoted(row.name)} is in use by ${listed(users)}, so it was left as it is.`);
}
