import { Button, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { MetaFunction } from 'react-router';
import { graphFrom } from '~/services/loads/explore';
import { listDestinations } from '~/services/outputs/destinations';
import type { PageHandle } from '../features/copilot/page-state';
import { DestinationCard } from '../features/outputs/destination-card';
import { DestinationDialog } from '../features/outputs/destination-dialog';
import { DownloadForm } from '../features/outputs/download-form';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { EmptyState, Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';
import { isUnderWay, usePolling } from '../ui/polling';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'outputs' };

export const meta: MetaFunction = () => pageTitle('Outputs');

export const loader = pageLoader(async (scope) => ({
  destinations: await listDestinations(scope),
  current: (await graphFrom(scope, {}))?.vantage.version,
}));

export default function Outputs(): ReactElement {
  const { destinations, current } = usePageData<typeof loader>();
  const { isAdmin } = useSession().actor;
  const [isAdding, setAdding] = useState(false);
  usePolling(destinations.some(({ lastPush }) => lastPush && isUnderWay(lastPush)));
  return (
    <Page title="Outputs" description="Take the graph and the vault elsewhere.">
      <Section title={current === undefined ? 'Download' : `Download version ${current}`}>
        {current === undefined ? <Text c="dimmed">Nothing is loaded yet.</Text> : <DownloadForm version={current} />}
      </Section>
      <Section
        title="Destinations"
        actions={
          isAdmin && (
            <Button variant="default" onClick={() => setAdding(true)}>
              New destination
            </Button>
          )
        }
      >
        {destinations.length === 0 && (
          <EmptyState title="No destinations yet">
            PostgreSQL gets the graph’s history and the vault, and Neo4j the graph as it is now. After the first push,
            only what changed is sent.
            {!isAdmin && ' An administrator can add one.'}
          </EmptyState>
        )}
        {destinations.map((view) => (
          <DestinationCard key={view.id} view={view} current={current} />
        ))}
      </Section>
      {isAdding && <DestinationDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
