import { Anchor, Badge, Button, Group } from '@mantine/core';
import { IconPlugConnected, IconUpload } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { MetaFunction } from 'react-router';
import { Link } from 'react-router';
import { formatCount } from '~/engine/model/wording';
import { listSources } from '~/services/sources/browse-sources';
import type { PageHandle } from '../features/copilot/page-state';
import { useSession } from '../features/shell/session';
import { AddFiles } from '../features/sources/add-files';
import { ConnectDialog } from '../features/sources/connect-dialog';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { EmptyState, Page } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'sources' };

export const meta: MetaFunction = () => pageTitle('Sources');

export const loader = pageLoader(async (scope) => ({ sources: await listSources(scope) }));

export default function Sources(): ReactElement {
  const { sources } = usePageData<typeof loader>();
  const [isAdding, setAdding] = useState(false);
  const [isConnecting, setConnecting] = useState(false);
  const { can } = useSession();
  const actions = can('data', 'write') && (
    <>
      {can('sources', 'write') && (
        <Button variant="default" leftSection={<IconPlugConnected size={14} />} onClick={() => setConnecting(true)}>
          Connect a source
        </Button>
      )}
      <Button leftSection={<IconUpload size={14} />} onClick={() => setAdding(true)}>
        Upload files
      </Button>
    </>
  );
  return (
    <Page
      title="Sources"
      description="Each source is one table, uploaded or pulled over time."
      actions={sources.length > 0 && actions}
    >
      {sources.length === 0 ? (
        <EmptyState title="No sources yet" actions={actions}>
          Upload a CSV, Excel, JSON or Parquet file, or connect an API or a PostgreSQL database.
        </EmptyState>
      ) : (
        <DataTable
          label="Sources"
          rows={sources}
          columns={[
            {
              title: 'Name',
              cell: ({ id, name, hasDrift, isConnected, hasFailedPull }) => (
                <Group gap="xs" wrap="nowrap">
                  <Anchor component={Link} to={`/sources/${id}`} fw={560} truncate>
                    {name}
                  </Anchor>
                  {isConnected && (
                    <Badge color={hasFailedPull ? 'red' : 'gray'}>{hasFailedPull ? 'Pull failed' : 'Connected'}</Badge>
                  )}
                  {hasDrift && <Badge color="yellow">Columns changed</Badge>}
                </Group>
              ),
            },
            { title: 'Newest batch', cell: ({ newest }) => newest && formatTime(newest) },
            { title: 'Files', isNumber: true, cell: ({ files }) => formatCount(files) },
            { title: 'Records', isNumber: true, cell: ({ rows }) => formatCount(rows) },
            { title: 'Mappings', isNumber: true, cell: ({ mappings }) => formatCount(mappings) },
          ]}
        />
      )}
      {isConnecting && (
        <ConnectDialog
          sourceNames={sources.flatMap(({ name, isConnected }) => (isConnected ? [] : name))}
          onClose={() => setConnecting(false)}
        />
      )}
      {isAdding && <AddFiles sourceNames={sources.map(({ name }) => name)} onClose={() => setAdding(false)} />}
    </Page>
  );
}
