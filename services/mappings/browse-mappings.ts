import type { SavedMapping } from '../../copilot/view';
import { renameCarrier } from '../../engine/model/carry-renames';
import { distinct, sum } from '../../engine/model/collections';
import { diffMappings } from '../../engine/model/diff-mapping';
import { emptyMapping, type Mapping } from '../../engine/model/mapping';
import { type Page, rowsOfPage } from '../../engine/model/paging';
import type { Status } from '../../engine/model/status';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import { currentOntology, ontologyAt, type SavedOntology } from '../ontology/read-ontology';
import { type RevisionRow, revisionRows } from '../revisions';
import { findMapping, savedMapping, searchable, visibleTo } from './mapping-rows';

export interface MappingListRow {
  id: string;
  name: string;
  revision: number;
  source: { id: string; name: string };
  entities: string[];
  status: Status;
  isEnabled: boolean;
  updatedAt: string;
}

export interface MappingList extends Page<MappingListRow> {
  counts: Partial<Record<Status, number>>;
  ontologyRevision: number;
}

export async function countByStatus(scope: Scope, search = ''): Promise<MappingList['counts']> {
  requireGrant(scope, 'sources', 'read');
  const where = {
    workspaceId: scope.actor.workspaceId,
    ...(search && { searchText: { contains: searchable(search) } }),
  };
  const groups = await scope.db.mapping.groupBy({ by: ['status'], where, _count: true });
  return Object.fromEntries(groups.map(({ status, _count }) => [status, _count]));
}

export async function listMappings(
  scope: Scope,
  { search, status, page }: { search: string; status?: Status; page: number },
): Promise<MappingList> {
  const counts = await countByStatus(scope, search);
  const { db, actor } = scope;
  const where = {
    workspaceId: actor.workspaceId,
    status,
    ...(search && { searchText: { contains: searchable(search) } }),
  };
  const found = await db.mapping.findMany({ where, orderBy: { name: 'asc' }, ...rowsOfPage(page) });
  const { ontologyRevision } = await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } });
  return {
    counts,
    ontologyRevision,
    total: status ? (counts[status] ?? 0) : sum(Object.values(counts)),
    rows: found.map((row) => {
      const { id, name, revision, isEnabled } = row;
      const { source, nodes }: Mapping = JSON.parse(row.document);
      const entities = distinct(nodes.map(({ entity }) => entity));
      return {
        id,
        name,
        revision,
        isEnabled,
        entities,
        source: { id: row.sourceId, name: source },
        status: row.status as Status,
        updatedAt: row.updatedAt.toISOString(),
      };
    }),
  };
}

/** A mapping's editor shows the ontology's names and types, so whoever may read mappings sees those here. */
export async function ontologyForMappings(scope: Scope): Promise<SavedOntology> {
  requireGrant(scope, 'sources', 'read');
  return currentOntology(scope.db, scope.actor.workspaceId);
}

export async function getMapping(scope: Scope, id: string): Promise<SavedMapping> {
  const ontology = await ontologyForMappings(scope);
  return savedMapping(scope, await findMapping(scope.db, scope.actor, id), ontology);
}

/** Newest first, each with what it changed. */
export async function mappingHistory(scope: Scope, id: string, page: number): Promise<Page<RevisionRow>> {
  requireGrant(scope, 'sources', 'read');
  const { revision: total } = await findMapping(scope.db, scope.actor, id);
  const rows = await revisionRows<Mapping>(
    page,
    (window) => scope.db.mappingRevision.findMany({ where: { mappingId: id }, ...window }),
    (before, after) => diffMappings(before ?? emptyMapping(), after),
  );
  return { rows, total };
}

/** An earlier revision in today's names, ready to be put in the editor. */
export async function getMappingRevision(scope: Scope, id: string, revision: number): Promise<Mapping> {
  const { ontology } = await ontologyForMappings(scope);
  const { workspaceId } = scope.actor;
  const saved = orMissing(
    await scope.db.mappingRevision.findFirst({ where: { workspaceId, mappingId: id, revision } }),
    'revision',
  );
  const carry = renameCarrier(await ontologyAt(scope.db, workspaceId, saved.ontologyRevision), ontology);
  return visibleTo(scope, carry(JSON.parse(saved.document)));
}
