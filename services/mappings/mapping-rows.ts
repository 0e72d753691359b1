import type { SavedMapping } from '../../copilot/view';
import { diffOntologies } from '../../engine/model/diff-ontology';
import { judge } from '../../engine/model/judge';
import { isShared, lookupsUsedBy } from '../../engine/model/lookups';
import { entityListedBy, isEnabled, type Mapping, withoutSamples } from '../../engine/model/mapping';
import { named } from '../../engine/model/ontology';
import type { Status, Verdict } from '../../engine/model/status';
import type { Mapping as MappingRow } from '../../prisma/generated/client';
import { type Actor, can, orMissing, type Scope } from '../access/scope';
import { ontologyAt, type SavedOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';

/** Prisma passes `%` and `_` on to LIKE as wildcards, so both sides of a search have them replaced. */
export const searchable = (text: string): string =>
  text.toLowerCase().replaceAll('%', '％').replaceAll('_', ' ').replaceAll('\\', '＼');

/** The document, and the columns that are copied from it for the list. */
export function listedFields(
  mapping: Mapping,
): Omit<MappingRow, 'id' | 'workspaceId' | 'sourceId' | 'status' | 'reviewedOn' | 'revision' | 'positions'> {
  const { name, source, category = '', nodes } = mapping;
  return {
    name,
    category: category || null,
    searchText: searchable([name, source, category, ...nodes.map(({ entity }) => entity)].join('\n')),
    isEnabled: isEnabled(mapping),
    entities: JSON.stringify(isEnabled(mapping) ? nodes.map(({ entity }) => entity) : []),
    listedEntity: entityListedBy(mapping),
    isShared: isShared(mapping),
    usesLookups: lookupsUsedBy(mapping).length > 0,
    hasVault: mapping.vault !== undefined,
    document: JSON.stringify(mapping),
    updatedAt: new Date(),
  };
}

/** The status that the mapping deserves now, judged from the revision that it was last reviewed on. */
export async function verdictOn(db: Db, row: MappingRow, { ontology, revision }: SavedOntology): Promise<Verdict> {
  const changes =
    row.reviewedOn === revision ? [] : diffOntologies(await ontologyAt(db, row.workspaceId, row.reviewedOn), ontology);
  return judge(JSON.parse(row.document), ontology, changes);
}

/** Samples are data, which not everyone who edits mappings may read. */
export const visibleTo = (scope: Scope, mapping: Mapping): Mapping =>
  can(scope, 'data', 'read') ? mapping : withoutSamples(mapping);

/** Puts back what `visibleTo` left out, so that such a person's Save loses nothing. */
export const withHiddenSamples = (scope: Scope, mapping: Mapping, stored: Mapping): Mapping =>
  can(scope, 'data', 'read')
    ? mapping
    : {
        ...mapping,
        columns: mapping.columns.map((column) => ({ ...column, samples: named(stored.columns, column.name)?.samples })),
      };

export async function savedMapping(scope: Scope, row: MappingRow, ontology: SavedOntology): Promise<SavedMapping> {
  const { id, revision, status, document } = row;
  return {
    id,
    revision,
    status: status as Status,
    mapping: visibleTo(scope, JSON.parse(document)),
    verdict: await verdictOn(scope.db, row, ontology),
  };
}

export const findMapping = async (db: Db, { workspaceId }: Actor, id: string): Promise<MappingRow> =>
  orMissing(await db.mapping.findFirst({ where: { id, workspaceId } }), 'mapping');
