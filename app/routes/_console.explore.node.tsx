import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { getNode } from '~/services/loads/explore';
import type { PageHandle } from '../features/copilot/page-state';
import { viewpointIn } from '../features/explore/links';
import { NodePage } from '../features/explore/node-page';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'explore' };

export const meta: MetaFunction = () => pageTitle('Explore');

export const loader = pageLoader(async (scope, { query, pageNumber }) => {
  const entity = query.get('entity') ?? '';
  return { entity, ...(await getNode(scope, entity, query.getAll('key'), pageNumber, viewpointIn(query))) };
});

export default function ExploreNode(): ReactElement {
  return <NodePage {...usePageData<typeof loader>()} />;
}
