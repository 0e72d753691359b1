import { Alert, Anchor, Button, Group, Text } from '@mantine/core';
import type { MetaFunction } from '@remix-run/node';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { sum } from '~/engine/model/collections';
import { STATUSES, statusWord } from '~/engine/model/status';
import { counted } from '~/engine/model/wording';
import { can } from '~/services/access/scope';
import { heldVersion } from '~/services/loads/browse-loads';
import { graphOverview } from '~/services/loads/explore';
import { countByStatus } from '~/services/mappings/browse-mappings';
import { isWorkspaceEmpty } from '~/services/sample-company';
import type { PageHandle } from '../features/copilot/page-state';
import { FirstRun } from '../features/home/first-run';
import { LoadButton } from '../features/loads/load-button';
import { Figures } from '../features/loads/load-report';
import { StatusBadge } from '../features/mappings/status-badge';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { EmptyState, Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'home' };

export const meta: MetaFunction = () => pageTitle('Home');

export const loader = pageLoader(async (scope) => ({
  isFirstRun: scope.actor.isAdmin && (await isWorkspaceEmpty(scope)),
  graph: can(scope, 'data', 'read') ? await graphOverview(scope) : undefined,
  held: can(scope, 'data', 'read') ? await heldVersion(scope) : undefined,
  mappings: can(scope, 'sources', 'read') ? await countByStatus(scope) : undefined,
}));

export default function Home(): ReactElement {
  const { isFirstRun, graph, held, mappings } = usePageData<typeof loader>();
  const seesData = useSession().can('data', 'read');
  if (isFirstRun) {
    return (
      <Page title="Welcome to Mapwright" description="Turn your tables into a knowledge graph with full history.">
        <FirstRun />
      </Page>
    );
  }
  const statuses = STATUSES.toReversed().filter((status) => mappings?.[status]);
  return (
    <Page title="Home" actions={statuses.length > 0 && <LoadButton />}>
      {held && (
        <Alert color="orange" p="sm" role="status">
          <Anchor component={Link} to={`/loads/${held.loadId}`}>
            Version {held.number}
          </Anchor>{' '}
          waits for approval.
        </Alert>
      )}
      {graph && (
        <Section
          title={`Graph, version ${graph.version}`}
          actions={
            <Button component={Link} to="/explore" variant="default">
              Explore
            </Button>
          }
        >
          <Figures
            figures={{ Nodes: sum(Object.values(graph.nodes)), Relationships: sum(Object.values(graph.edges)) }}
          />
        </Section>
      )}
      {!graph && seesData && (
        <EmptyState title="Nothing is loaded yet">
          {statuses.length
            ? 'Load turns the saved mappings into a graph.'
            : 'Save a mapping, then load it. The copilot can draft one from a CSV.'}
        </EmptyState>
      )}
      {statuses.length > 0 && (
        <Section title="Mappings">
          {statuses.map((status) => (
            <Group key={status} gap="xs">
              <StatusBadge status={status} />
              <Anchor component={Link} to={`/mappings?status=${status}`}>
                {counted(mappings?.[status] ?? 0, `${statusWord(status)} mapping`)}
              </Anchor>
            </Group>
          ))}
        </Section>
      )}
      {!seesData && !mappings && (
        <Text c="dimmed">You have no access to mappings or data. An administrator can grant it.</Text>
      )}
    </Page>
  );
}
