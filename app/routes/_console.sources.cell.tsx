import { redirect } from 'react-router';
import { locateRow } from '~/services/sources/browse-sources';
import { pageLoader } from '../server/handlers.server';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

/** Leads to the page of a source's preview that holds one cell. */
export const loader = pageLoader(async (scope, { query, pageNumber }) => {
  const { sourceId, page } = await locateRow(scope, query.get('file') ?? '', pageNumber('row'));
  query.set('page', `${page}`);
  return redirect(`/sources/${sourceId}?${query}`);
});

export default function Cell(): null {
  return null;
}
