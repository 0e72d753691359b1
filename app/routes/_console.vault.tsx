import { Anchor, Button, Group } from '@mantine/core';
import { lazy, type ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { Link } from 'react-router';
import { named } from '~/engine/model/ontology';
import { formatCount, listed } from '~/engine/model/wording';
import { getVault } from '~/services/vault/browse-vault';
import type { PageHandle } from '../features/copilot/page-state';
import { useShowsDiagram, ViewSwitch } from '../features/editing/view-switch';
import { LoadButton } from '../features/loads/load-button';
import { useSession } from '../features/shell/session';
import { KIND_NAMES } from '../features/vault/kinds';
import { TableDrawer } from '../features/vault/table-drawer';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { pageTitle } from '../ui/format';
import { OnDemand } from '../ui/on-demand';
import { EmptyState, Page } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';

const VaultDiagram = lazy(() => import('../features/vault/vault-diagram'));

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'vault' };

export const meta: MetaFunction = () => pageTitle('Vault');

export const loader = pageLoader(getVault);

export default function Vault(): ReactElement {
  const { tables } = usePageData<typeof loader>();
  const [query, setQuery] = useQuery();
  const showsDiagram = useShowsDiagram() && tables.length > 0;
  const seesData = useSession().can('data', 'read');
  const open = (table?: string): void => setQuery({ table }, true);
  const opened = seesData ? named(tables, query.get('table') ?? '') : undefined;
  return (
    <Page
      title="Vault"
      description="The raw Data Vault that the mappings feed."
      isWide={showsDiagram}
      actions={
        tables.length > 0 && (
          <>
            <ViewSwitch plain="List" label="Diagram" />
            <LoadButton />
          </>
        )
      }
    >
      {tables.length === 0 && (
        <EmptyState
          title="No mapping feeds the vault yet"
          actions={
            <Button component={Link} to="/sources" variant="default">
              Go to the sources
            </Button>
          }
        >
          Open a source and choose “Derive from this mapping”, or add hubs, links and satellites one by one.
        </EmptyState>
      )}
      {showsDiagram && (
        <Group align="stretch" flex="1 1 0" mih={380}>
          <OnDemand height={420}>
            <VaultDiagram tables={tables} onOpen={seesData ? open : undefined} />
          </OnDemand>
        </Group>
      )}
      {!showsDiagram && tables.length > 0 && (
        <DataTable
          label="Vault tables"
          rows={tables}
          columns={[
            {
              title: 'Table',
              cell: ({ name }) =>
                seesData ? (
                  <Anchor component="button" type="button" fw={560} onClick={() => open(name)}>
                    {name}
                  </Anchor>
                ) : (
                  name
                ),
            },
            { title: 'Kind', cell: ({ kind }) => KIND_NAMES[kind] },
            { title: 'Columns', cell: ({ columns }) => columns.join(', ') },
            { title: 'Sources', cell: ({ sources }) => listed(sources, 3) },
            seesData && {
              title: 'Rows',
              isNumber: true,
              cell: ({ rows }) => (rows === undefined ? 'Not loaded' : formatCount(rows)),
            },
          ]}
        />
      )}
      {opened && (
        <TableDrawer key={opened.name} name={opened.name} isLoaded={opened.rows !== undefined} onClose={() => open()} />
      )}
    </Page>
  );
}
