import { Anchor, Badge, Button, Group } from '@mantine/core';
import type { MetaFunction } from '@remix-run/node';
import { Link } from '@remix-run/react';
import { IconUpload } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { formatCount } from '~/engine/model/wording';
import { listSources } from '~/services/sources/browse-sources';
import type { PageHandle } from '../features/copilot/page-state';
import { useSession } from '../features/shell/session';
import { AddFiles } from '../features/sources/add-files';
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
  const upload = useSession().can('data', 'write') && (
    <Button leftSection={<IconUpload size={14} />} onClick={() => setAdding(true)}>
      Upload files
    </Button>
  );
  return (
    <Page
      title="Sources"
      description="Each source is one table, delivered as files over time."
      actions={sources.length > 0 && upload}
    >
      {sources.length === 0 ? (
        <EmptyState title="No sources yet" actions={upload}>
          Upload a CSV, Excel, JSON or Parquet file, or attach one to the copilot.
        </EmptyState>
      ) : (
        <DataTable
          label="Sources"
          rows={sources}
          columns={[
            {
              title: 'Name',
              cell: ({ id, name, hasDrift }) => (
                <Group gap="xs" wrap="nowrap">
                  <Anchor component={Link} to={`/sources/${id}`} fw={560} truncate>
                    {name}
                  </Anchor>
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
      {isAdding && <AddFiles sourceNames={sources.map(({ name }) => name)} onClose={() => setAdding(false)} />}
    </Page>
  );
}
