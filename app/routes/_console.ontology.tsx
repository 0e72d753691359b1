import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { listFeeders } from '~/services/ontology/feeders';
import { getOntology } from '~/services/ontology/read-ontology';
import { getPositions } from '~/services/positions';
import type { PageHandle } from '../features/copilot/page-state';
import { type OntologyData, OntologyEditor } from '../features/ontology/ontology-editor';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'ontology' };

export const meta: MetaFunction = () => pageTitle('Ontology');

export { unlessOnlyViewChanged as shouldRevalidate } from '../ui/page-data';

export const loader = pageLoader(
  async (scope): Promise<OntologyData> => ({
    latest: await getOntology(scope),
    positions: await getPositions(scope),
    feeders: await listFeeders(scope),
  }),
);

export default function OntologyPage(): ReactElement {
  return <OntologyEditor {...usePageData<typeof loader>()} />;
}
