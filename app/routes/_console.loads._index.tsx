import { Anchor } from '@mantine/core';
import type { MetaFunction } from '@remix-run/node';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { formatCount } from '~/engine/model/wording';
import { type LoadRow, listLoads } from '~/services/loads/browse-loads';
import type { PageHandle } from '../features/copilot/page-state';
import { LoadButton } from '../features/loads/load-button';
import { isUnderWay, LoadState, usePolling } from '../features/loads/load-state';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { QueryPager } from '../ui/list-controls';
import { EmptyState, Page } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'loads' };

export const meta: MetaFunction = () => pageTitle('Loads');

export const loader = pageLoader((scope, { pageNumber }) => listLoads(scope, pageNumber()));

const COUNTS = { nodes: 'Nodes', edges: 'Relationships', rejects: 'Rejects' } as const;

export default function Loads(): ReactElement {
  const { rows, total } = usePageData<typeof loader>();
  usePolling(rows.some(isUnderWay));
  return (
    <Page
      title="Loads"
      description="A load builds a new version of the graph from every enabled mapping."
      actions={total > 0 && <LoadButton />}
    >
      {total === 0 ? (
        <EmptyState title="Nothing is loaded yet" actions={<LoadButton />}>
          Once a mapping is saved, Load turns its files into a graph. A load that fails changes nothing.
        </EmptyState>
      ) : (
        <DataTable
          label="Loads"
          rows={rows}
          columns={[
            {
              title: 'Started',
              cell: ({ id, startedAt }) => (
                <Anchor component={Link} to={`/loads/${id}`} fw={560}>
                  {formatTime(startedAt)}
                </Anchor>
              ),
            },
            { title: 'State', cell: (load) => <LoadState {...load} /> },
            { title: 'Version', isNumber: true, cell: ({ version }) => version?.number },
            ...(Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((field) => ({
              title: COUNTS[field],
              isNumber: true,
              cell: ({ version }: LoadRow) => version && formatCount(version[field]),
            })),
          ]}
        />
      )}
      <QueryPager total={total} />
    </Page>
  );
}
