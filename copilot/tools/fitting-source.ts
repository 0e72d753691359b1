import { quoted } from '../../engine/model/wording';
import { describeDrift, findDrift } from '../../engine/suggest/drift';
import type { MappingCard, OntologyCard } from '../cards/card';
import type { FileView, WorkspaceView } from '../view';

/** A file with the headers of an existing source is most likely that source's next batch. */
export async function offerFittingSource<C extends MappingCard | OntologyCard>(
  view: WorkspaceView,
  card: C,
  file: FileView,
): Promise<C> {
  const either: MappingCard | OntologyCard = card;
  const draft = either.kind === 'mapping' ? either : either.next;
  const source = draft?.saved || draft?.attachment?.id !== file.id ? undefined : await view.sourceFitting(file);
  if (!source || source.files.some(({ fingerprint }) => fingerprint === file.fingerprint)) return card;
  const drift = describeDrift(findDrift(source.files.at(-1)?.columns ?? [], file.columns));
  const offer = `The headers ${drift.length ? 'nearly ' : ''}fit the source ${quoted(source.name)}. If this is its next file, add it there instead.`;
  return {
    ...card,
    notes: [[offer, ...drift].join(' '), ...card.notes],
    fittingSource: { id: source.id, name: source.name, fileId: file.id },
  };
}
