import { Anchor, Button, Switch } from '@mantine/core';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { MetaFunction } from 'react-router';
import { Link } from 'react-router';
import { formatCount } from '~/engine/model/wording';
import { type LoadRow, listLoads } from '~/services/loads/browse-loads';
import { listLeftovers } from '~/services/loads/leftovers';
import { listSchedules } from '~/services/loads/schedules';
import type { PageHandle } from '../features/copilot/page-state';
import { CleanUpDialog } from '../features/loads/clean-up';
import { Leftovers } from '../features/loads/leftovers';
import { LoadButton } from '../features/loads/load-button';
import { LoadState } from '../features/loads/load-state';
import { Schedules } from '../features/loads/schedules';
import { RollBack } from '../features/loads/version-actions';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { QueryPager } from '../ui/list-controls';
import { EmptyState, Page } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';
import { isUnderWay, usePolling } from '../ui/polling';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'loads' };

export const meta: MetaFunction = () => pageTitle('Loads');

export const loader = pageLoader(async (scope, { query, pageNumber }) => ({
  ...(await listLoads(scope, pageNumber(), { onlyVersions: query.has('versions') })),
  schedules: await listSchedules(scope),
  leftovers: await listLeftovers(scope),
}));

const COUNTS = { nodes: 'Nodes', edges: 'Relationships', events: 'Events', rejects: 'Rejects' } as const;

export default function Loads(): ReactElement {
  const { rows, total, currentNumber, schedules, leftovers } = usePageData<typeof loader>();
  const { isAdmin } = useSession().actor;
  const [query, setQuery] = useQuery();
  const [isCleaning, setCleaning] = useState(false);
  const onlyVersions = query.has('versions');
  usePolling(rows.some(isUnderWay));
  return (
    <Page
      title="Loads"
      description="A load builds a new version of the graph from every enabled mapping."
      actions={
        currentNumber !== null ? (
          <>
            <Switch
              label="Only versions"
              checked={onlyVersions}
              onChange={() => setQuery({ versions: onlyVersions ? undefined : 'only', page: undefined })}
            />
            {isAdmin && (
              <Button variant="default" onClick={() => setCleaning(true)}>
                Clean up
              </Button>
            )}
            <LoadButton />
          </>
        ) : (
          total > 0 && <LoadButton />
        )
      }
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
            { title: 'By', cell: ({ author, category }) => (category ? `${author}, only ${category}` : author) },
            { title: 'State', cell: (load) => <LoadState {...load} /> },
            { title: 'Version', isNumber: true, cell: ({ version }) => version?.number },
            ...(Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((field) => ({
              title: COUNTS[field],
              isNumber: true,
              cell: ({ version }: LoadRow) => version && formatCount(version[field]),
            })),
            isAdmin && {
              title: 'Current version',
              isNumber: true,
              cell: ({ version }) => version && <RollBack version={version} currentNumber={currentNumber} isSmall />,
            },
          ]}
        />
      )}
      <QueryPager total={total} />
      {total > 0 && <Schedules schedules={schedules} />}
      {leftovers.length > 0 && <Leftovers leftovers={leftovers} />}
      {isCleaning && <CleanUpDialog onClose={() => setCleaning(false)} />}
    </Page>
  );
}
