import { Refusal } from '../../engine/model/refusal';
import { isReviewable, statusWord } from '../../engine/model/status';
import { counted, listed, quoted } from '../../engine/model/wording';
import type { DeletionFacts, SavedMapping, WorkspaceView } from '../view';
import type { ActionCard, PageAction } from './card';

type Wording = Pick<ActionCard, 'title' | 'changes' | 'notes'>;

function revalidation({ mapping, status, verdict }: SavedMapping): Wording {
  const name = quoted(mapping.name);
  if (status === 'valid') throw new Refusal(`${name} is valid already, so there is nothing to re-check.`);
  if (verdict.status === status) {
    const cure = status === 'invalid' ? 'Ask me to fix it.' : 'Mark it reviewed to clear that.';
    throw new Refusal(
      `A re-check would change nothing: ${name} would still be ${statusWord(status)}. ${verdict.reasons.slice(0, 5).join(' ')} ${cure}`,
    );
  }
  return {
    title: `Re-validate ${name}`,
    changes: [`Its status goes from ${statusWord(status)} to ${statusWord(verdict.status)}.`],
    notes: verdict.reasons,
  };
}

function review({ mapping, status, verdict }: SavedMapping): Wording {
  const name = quoted(mapping.name);
  if (status === 'valid') throw new Refusal(`${name} is valid, so there is nothing to review.`);
  if (!isReviewable(status))
    throw new Refusal(`${name} is invalid, which a review cannot clear. Mend it, then re-validate it.`);
  return {
    title: `Mark ${name} reviewed`,
    changes: [`Its status goes from ${statusWord(status)} to valid.`],
    notes: verdict.reasons,
  };
}

export function describeDeletion(facts: DeletionFacts): Pick<Wording, 'changes' | 'notes'> {
  return {
    changes: [
      `Its ${counted(facts.columns, 'column')}, ${counted(facts.nodes, 'node')} and ${counted(facts.relations, 'relation')} go${facts.hasFilter ? ', and its filter' : ''}.`,
      facts.loads
        ? `Its part in ${counted(facts.loads, 'load run')} goes, with ${counted(facts.rejects, 'reject')}.`
        : 'It has no load runs.',
    ],
    notes: [
      ...(facts.usedBy.length
        ? [`It cannot be deleted while ${listed(facts.usedBy)} ${facts.usedBy.length === 1 ? 'uses' : 'use'} it.`]
        : []),
      `The source ${quoted(facts.source)} and its files stay.`,
      ...facts.schedules.map((schedule) => `The schedule ${quoted(schedule)} goes on without it.`),
      'Nothing in the graph is removed.',
    ],
  };
}

export async function actionCard(view: WorkspaceView, action: PageAction, saved: SavedMapping): Promise<ActionCard> {
  const { id, revision, status, mapping } = saved;
  const deletion = action === 'delete' ? await view.deletionFacts(id) : undefined;
  if (deletion?.usedBy.length) throw new Refusal(describeDeletion(deletion).notes[0] as string);
  const wording = deletion
    ? { title: `Delete ${quoted(mapping.name)}`, ...describeDeletion(deletion) }
    : (action === 'review' ? review : revalidation)(saved);
  const target = { id, name: mapping.name, revision, status };
  return { kind: 'page-action', action, ...wording, target, deletion, ontologyRevision: view.ontologyRevision };
}
