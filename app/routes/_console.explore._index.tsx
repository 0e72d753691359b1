import { Anchor, Button, Group, Text } from '@mantine/core';
import type { MetaFunction } from '@remix-run/node';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { sum } from '~/engine/model/collections';
import { counted, formatCount } from '~/engine/model/wording';
import type { NodeRow } from '~/engine/query/graph';
import { browseNodes, graphOverview } from '~/services/loads/explore';
import type { PageHandle } from '../features/copilot/page-state';
import { entityLink, nodeLink, viewpointIn } from '../features/explore/links';
import { AsOf, NotCurrent, useVantage } from '../features/explore/vantage';
import { LoadButton } from '../features/loads/load-button';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { pageTitle } from '../ui/format';
import { QueryPager, SearchBox } from '../ui/list-controls';
import { EmptyState, Page } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'explore' };

export const meta: MetaFunction = () => pageTitle('Explore');

export const loader = pageLoader(async (scope, { query, pageNumber }) => {
  const graph = await graphOverview(scope, viewpointIn(query));
  const entity = query.get('entity') ?? Object.keys(graph?.nodes ?? {})[0];
  if (!graph || entity === undefined) return null;
  return {
    graph,
    entity,
    ...(await browseNodes(scope, entity, query.get('q')?.trim() ?? '', pageNumber(), viewpointIn(query))),
  };
});

export default function Explore(): ReactElement {
  const data = usePageData<typeof loader>();
  const vantage = useVantage();
  if (!data) {
    return (
      <Page title="Explore">
        <EmptyState title="There is no graph yet" actions={<LoadButton />}>
          Save a mapping and load it, and its nodes and relationships appear here.
        </EmptyState>
      </Page>
    );
  }
  const { graph, entity, properties, rows, total } = data;
  const [nodes, edges] = [sum(Object.values(graph.nodes)), sum(Object.values(graph.edges))];
  const columns = properties.map(({ name, type }, index) => ({
    title: (
      <>
        {name}{' '}
        <Text span inherit fw={400}>
          {type}
        </Text>
      </>
    ),
    isNumber: type === 'number',
    cell: ({ cells }: NodeRow) => cells[index],
  }));
  return (
    <Page
      title="Explore"
      description={`Version ${graph.version}${vantage.asOf ? `, as of ${vantage.asOf}` : ''}: ${counted(nodes, 'node')} and ${counted(edges, 'relationship')}.`}
      actions={
        <>
          <AsOf />
          <SearchBox key={entity} label={`Search ${entity}`} />
        </>
      }
    >
      <NotCurrent {...graph} />
      <Group gap={6} component="nav" aria-label="Entities">
        {Object.entries(graph.nodes).map(([name, count]) => (
          <Button
            key={name}
            component={Link}
            to={entityLink(name, vantage)}
            variant={name === entity ? 'light' : 'default'}
            aria-current={name === entity}
            rightSection={
              <Text span size="xs" c="dimmed">
                {formatCount(count)}
              </Text>
            }
          >
            {name}
          </Button>
        ))}
      </Group>
      <DataTable
        label={entity}
        rows={rows}
        empty={`No ${entity} matches${vantage.asOf ? ' on that day' : ''}.`}
        columns={[
          {
            title: entity,
            cell: ({ key, label }) => (
              <Anchor component={Link} to={nodeLink(entity, key, vantage)} fw={560}>
                {label}
              </Anchor>
            ),
          },
          ...columns,
        ]}
      />
      <QueryPager total={total} />
    </Page>
  );
}
