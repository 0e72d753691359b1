import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { ontologyForMappings } from '~/services/mappings/browse-mappings';
import { getRules } from '~/services/rules/browse-rules';
import type { PageHandle } from '../features/copilot/page-state';
import { RulesEditor } from '../features/rules/rules-editor';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'rules' };

export const meta: MetaFunction = () => pageTitle('Rules');

export const loader = pageLoader(async (scope) => ({
  ontologyRevision: (await ontologyForMappings(scope)).revision,
  latest: await getRules(scope),
}));

export default function Rules(): ReactElement {
  return <RulesEditor {...usePageData<typeof loader>()} />;
}
