import { diffOntologies } from '../../engine/model/diff-ontology';
import { EMPTY_ONTOLOGY, type Ontology } from '../../engine/model/ontology';
import type { Page } from '../../engine/model/paging';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import { type RevisionRow, revisionRows } from '../revisions';
import type { Db } from '../runtime/runtime';

export interface SavedOntology {
  ontology: Ontology;
  revision: number;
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
  const rows = await revisionRows<Ontology>(
    page,
    (window) => scope.db.ontologyRevision.findMany({ where, ...window }),
    (before, after) => diffOntologies(before ?? EMPTY_ONTOLOGY, after).map(({ text }) => text),
  );
  return { rows, total: await scope.db.ontologyRevision.count({ where }) };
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
