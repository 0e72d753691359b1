import { quoted } from '../../engine/model/wording';
import type { MappingCard } from '../cards/card';
import type { FileView, WorkspaceView } from '../view';

/** A file with the headers of an existing source is most likely that source's next batch. */
export async function offerFittingSource(view: WorkspaceView, card: MappingCard, file: FileView): Promise<MappingCard> {
  const source = card.saved || card.attachment?.id !== file.id ? undefined : await view.sourceFitting(file);
  if (!source || source.files.some(({ fingerprint }) => fingerprint === file.fingerprint)) return card;
  return {
    ...card,
    notes: [
      `The headers fit the source ${quoted(source.name)}. If this is its next file, add it there: it needs no new mapping.`,
      ...card.notes,
    ],
    fittingSource: { id: source.id, name: source.name, fileId: file.id },
  };
}
