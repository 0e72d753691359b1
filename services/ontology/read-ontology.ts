import { diffOntologies } from '../../engine/model/diff-ontology';
import { EMPTY_ONTOLOGY, type Ontology } from '../../engine/model/ontology';
import { type Page, rowsOfPage } from '../../engine/model/paging';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';

export interface SavedOntology {
  ontology: Ontology;
  revision: number;
}

export interface RevisionRow {
  revision: number;
  author: string;
  createdAt: string;
  note?: string | null;
  changes: string[];
}

export async function ontologyAt(db: Db, workspaceId: string, revision: number): Promise<Ontology> {
  if (revision === 0) return EMPTY_ONTOLOGY;
  const saved = await db.ontologyRevision.findUnique({ where: { workspaceId_revision: { workspaceId, revision } } });
  return JSON.parse(orMissing(saved, 'revision').document);
}

export async function currentOntology(db: Db, workspaceId: string): Promise<SavedOntology> {
  const { ontologyRevision: revision } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  return { revision, ontology: await ontologyAt(db, workspaceId, revision) };
}

export async function getOntology(scope: Scope): Promise<SavedOntology> {
  requireGrant(scope, 'ontology', 'read');
  return currentOntology(scope.db, scope.actor.workspaceId);
}

export async function getOntologyRevision(scope: Scope, revision: number): Promise<Ontology> {
  requireGrant(scope, 'ontology', 'read');
  return ontologyAt(scope.db, scope.actor.workspaceId, revision);
}

/** Newest first, each with what it changed. */
export async function ontologyHistory(scope: Scope, page: number): Promise<Page<RevisionRow>> {
  requireGrant(scope, 'ontology', 'read');
  const where = { workspaceId: scope.actor.workspaceId };
  const { skip, take } = rowsOfPage(page);
  const saved = await scope.db.ontologyRevision.findMany({
    where,
    orderBy: { revision: 'desc' },
    skip,
    take: take + 1,
  });
  const documents: Ontology[] = saved.map(({ document }) => JSON.parse(document));
  return {
    total: await scope.db.ontologyRevision.count({ where }),
    rows: saved.slice(0, take).map(({ revision, author, createdAt }, index) => ({
      revision,
      author,
      createdAt: createdAt.toISOString(),
      changes: diffOntologies(documents[index + 1] ?? EMPTY_ONTOLOGY, documents[index] as Ontology).map(
        ({ text }) => text,
      ),
    })),
  };
}

export async function ontologiesAt(
  db: Db,
  workspaceId: string,
  revisions: readonly number[],
  current: SavedOntology,
): Promise<Map<number, Ontology>> {
  const ontologies = new Map([[current.revision, current.ontology]]);
  for (const revision of revisions) {
    if (!ontologies.has(revision)) ontologies.set(revision, await ontologyAt(db, workspaceId, revision));
  }
  return ontologies;
}
