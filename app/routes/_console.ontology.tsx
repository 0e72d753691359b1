import type { MetaFunction } from '@remix-run/node';
import type { ReactElement } from 'react';
import { getOntology } from '~/services/ontology/read-ontology';
import type { PageHandle } from '../features/copilot/page-state';
import { OntologyEditor } from '../features/ontology/ontology-editor';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'ontology' };

export const meta: MetaFunction = () => pageTitle('Ontology');

export const loader = pageLoader(getOntology);

export default function OntologyPage(): ReactElement {
  return <OntologyEditor latest={usePageData<typeof loader>()} />;
}
