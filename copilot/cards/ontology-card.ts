import { checkOntology } from '../../engine/model/check-ontology';
import { diffOntologies } from '../../engine/model/diff-ontology';
import { refuseIssues } from '../../engine/model/document';
import { allows, lacksGrant } from '../../engine/model/grants';
import type { Ontology } from '../../engine/model/ontology';
import { withIds } from '../../engine/model/ontology-ids';
import { Refusal } from '../../engine/model/refusal';
import { STATUSES, statusWord } from '../../engine/model/status';
import { listed, quoted } from '../../engine/model/wording';
import type { WorkspaceView } from '../view';
import type { OntologyCard } from './card';
import { proveChange } from './mapping-card';

/** What the Ontology page holds if the person is on it, else the saved ontology. */
export const ontologyOnScreen = ({ state, ontology }: WorkspaceView): Ontology => state.ontologyDraft ?? ontology;

async function describeImpact(view: WorkspaceView, ontology: Ontology): Promise<string[]> {
  if (!allows(view.grants, 'sources', 'read')) return [];
  const impacts = await view.impactOf(ontology);
  return STATUSES.flatMap((status) => {
    const names = impacts
      .filter((impact) => impact.status === status && impact.before !== status)
      .map(({ name }) => quoted(name));
    return names.length ? [`Saving this makes ${listed(names)} ${statusWord(status)}.`] : [];
  });
}

export async function ontologyCard(
  view: WorkspaceView,
  title: string,
  edited: Ontology,
  next?: OntologyCard['next'],
): Promise<OntologyCard> {
  if (!allows(view.grants, 'ontology', 'write'))
    throw new Refusal(`The ontology would have to change. ${lacksGrant('ontology', 'write')}`);
  refuseIssues(checkOntology(edited));
  // With ids already, a kept mapping can follow what the person renames before saving.
  const ontology = withIds(edited, view.ontology);
  const base = ontologyOnScreen(view);
  const changes = diffOntologies(base, ontology).map(({ text }) => text);
  if (changes.length === 0) {
    throw new Refusal(
      next
        ? 'Save the ontology first: cards map only to what is saved.'
        : 'That would change nothing: the ontology is already so.',
    );
  }
  if (next) await proveChange(view, next, ontology);
  return {
    kind: 'ontology',
    title,
    changes,
    notes: [
      ...(await describeImpact(view, ontology)),
      ...(next ? ['The mapping is kept, and follows as a card once you save this.'] : []),
    ],
    ontology,
    base,
    next,
    ontologyRevision: view.ontologyRevision,
  };
}
