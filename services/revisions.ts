import { rowsOfPage } from '../engine/model/paging';

export interface RevisionRow {
  revision: number;
  author: string;
  createdAt: string;
  note?: string | null;
  changes: string[];
}

interface StoredRevision extends Pick<RevisionRow, 'revision' | 'author' | 'note'> {
  createdAt: Date;
  document: string;
}

/** A page of a document's history, newest first. `diff` gets no `before` for the first revision. */
export async function revisionRows<Document>(
  page: number,
  find: (window: { orderBy: { revision: 'desc' }; skip: number; take: number }) => Promise<StoredRevision[]>,
  diff: (before: Document | undefined, after: Document) => string[],
): Promise<RevisionRow[]> {
  const { skip, take } = rowsOfPage(page);
  // One more, to compare the last with.
  const saved = await find({ orderBy: { revision: 'desc' }, skip, take: take + 1 });
  const documents = saved.map(({ document }): Document => JSON.parse(document));
  return saved.slice(0, take).map(({ revision, author, note, createdAt }, index) => ({
    revision,
    author,
    note,
    createdAt: createdAt.toISOString(),
    changes: diff(documents[index + 1], documents[index] as Document),
  }));
}
