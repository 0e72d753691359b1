import { Button, NavLink, Paper, Text } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle, IconChevronRight } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { Link } from 'react-router';
import { sum } from '~/engine/model/collections';
import { getHome } from '~/services/home';
import type { PageHandle } from '../features/copilot/page-state';
import { FirstRun } from '../features/home/first-run';
import { RecentLoads } from '../features/home/recent-loads';
import { LoadButton } from '../features/loads/load-button';
import { Figures } from '../features/loads/load-report';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { EmptyState, Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'home' };

export const meta: MetaFunction = () => pageTitle('Home');

export const loader = pageLoader(getHome);

export default function Home(): ReactElement {
  const { isFirstRun, hasMappings, graph, loads, attention } = usePageData<typeof loader>();
  const { can } = useSession();
  const seesData = can('data', 'read');
  if (isFirstRun) {
    return (
      <Page title="Welcome to Mapwright" description="Turn your tables into a knowledge graph with full history.">
        <FirstRun />
      </Page>
    );
  }
  return (
    <Page title="Home" actions={hasMappings && <LoadButton />}>
      {(hasMappings || attention.length > 0) && (
        <Section title="Needs attention">
          <Paper p={6}>
            {attention.length === 0 && (
              <Text c="dimmed" px="sm" py={6}>
                Nothing does.
              </Text>
            )}
            {attention.map(({ text, to, isBlocking }) => (
              <NavLink
                key={text}
                component={Link}
                to={to}
                label={text}
                py={6}
                bdrs="sm"
                leftSection={
                  isBlocking ? (
                    <IconAlertCircle
                      size={17}
                      role="img"
                      aria-label="Blocks loading"
                      color="var(--mantine-color-red-6)"
                    />
                  ) : (
                    <IconAlertTriangle size={17} color="var(--mantine-color-yellow-7)" />
                  )
                }
                rightSection={<IconChevronRight size={14} />}
              />
            ))}
          </Paper>
        </Section>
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
          {hasMappings
            ? 'Load turns the saved mappings into a graph.'
            : 'Save a mapping, then load it. The copilot can draft one from a CSV.'}
        </EmptyState>
      )}
      {loads.length > 0 && (
        <Section title="Recent loads">
          <RecentLoads loads={loads} />
        </Section>
      )}
      {!seesData && !can('sources', 'read') && (
        <Text c="dimmed">You have no access to mappings or data. An administrator can grant it.</Text>
      )}
    </Page>
  );
}
