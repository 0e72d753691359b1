import { Button, Group, Text } from '@mantine/core';
import { IconArrowRight, IconBolt, IconBox } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Link, type MetaFunction, redirect } from 'react-router';
import { sum } from '~/engine/model/collections';
import { PAGE_SIZE } from '~/engine/model/paging';
import { TABLE_KINDS } from '~/engine/model/version';
import { counted, formatCount } from '~/engine/model/wording';
import { graphOverview } from '~/services/loads/explore';
import { browseTable, searchGraph } from '~/services/loads/listings';
import type { PageHandle } from '../features/copilot/page-state';
import { listingIn, TABLE_PARAMETERS, tableIn } from '../features/explore/links';
import { SearchResults } from '../features/explore/search-results';
import { TypeTable } from '../features/explore/type-table';
import { AsOf, NotCurrent, useVantage } from '../features/explore/vantage';
import { LoadButton } from '../features/loads/load-button';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { SearchBox } from '../ui/list-controls';
import { EmptyState, Page } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

const ICONS = { nodes: IconBox, edges: IconArrowRight, events: IconBolt };

export const handle: PageHandle = { page: 'explore' };

export const meta: MetaFunction = () => pageTitle('Explore');

export const loader = pageLoader(async (scope, { query, pageNumber }) => {
  const listing = listingIn(query);
  const graph = await graphOverview(scope, listing);
  const [first] = Object.keys(graph?.nodes ?? {});
  if (!graph || first === undefined) return null;
  const named = tableIn(query);
  if (!named && listing.search) return { graph, found: await searchGraph(scope, listing.search, listing) };
  const { kind = 'nodes', name = first } = named ?? {};
  const table = await browseTable(scope, { ...listing, kind, name }, pageNumber());
  if (table.rows.length === 0 && pageNumber() > 1) {
    query.set('page', `${Math.max(Math.ceil(table.total / PAGE_SIZE), 1)}`);
    throw redirect(`/explore?${query}`);
  }
  return { graph, table: { kind, name, ...table } };
});

export default function Explore(): ReactElement {
  const data = usePageData<typeof loader>();
  const vantage = useVantage();
  const [query] = useQuery();
  if (!data) {
    return (
      <Page title="Explore">
        <EmptyState title="There is no graph yet" actions={<LoadButton />}>
          Save a mapping and load it, and its nodes and relationships appear here.
        </EmptyState>
      </Page>
    );
  }
  const { graph, table, found } = data;
  const [nodes, edges] = [sum(Object.values(graph.nodes)), sum(Object.values(graph.edges))];
  const within = tableIn(query)?.name;
  return (
    <Page
      title="Explore"
      description={`Version ${graph.version}${vantage.asOf ? `, as of ${vantage.asOf}` : ''}: ${counted(nodes, 'node')} and ${counted(edges, 'relationship')}.`}
      actions={
        <>
          <AsOf />
          <SearchBox key={within} label={`Search ${within ?? 'the graph'}`} />
        </>
      }
    >
      <NotCurrent {...graph} />
      <Group gap={6} component="nav" aria-label="Types">
        {within !== undefined && query.get('q') && (
          <Button
            component={Link}
            to={`/explore?${new URLSearchParams({ ...vantage, q: query.get('q') ?? '' })}`}
            variant="subtle"
          >
            Search all
          </Button>
        )}
        {TABLE_KINDS.flatMap((kind) =>
          Object.entries(graph[kind]).map(([name, count]) => {
            const isShown = kind === table?.kind && name === table.name;
            const Icon = ICONS[kind];
            return (
              <Button
                key={`${kind} ${name}`}
                component={Link}
                to={`/explore?${new URLSearchParams({ [TABLE_PARAMETERS[kind]]: name, ...vantage })}`}
                variant={isShown ? 'light' : 'default'}
                px="xs"
                aria-current={isShown}
                leftSection={<Icon size={13} />}
                rightSection={
                  <Text span size="xs" c={isShown ? undefined : 'dimmed'}>
                    {formatCount(count)}
                  </Text>
                }
              >
                {name}
              </Button>
            );
          }),
        )}
      </Group>
      {found && <SearchResults search={query.get('q') ?? ''} found={found} />}
      {table && <TypeTable {...table} />}
    </Page>
  );
}
