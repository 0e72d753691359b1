import { Button, Chip, Group } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { Link } from 'react-router';
import type { ActionCard } from '~/copilot/cards/card';
import { isRefusal } from '~/engine/model/refusal';
import { STATUS_NAMES, STATUSES } from '~/engine/model/status';
import { formatCount } from '~/engine/model/wording';
import type { Scope } from '~/services/access/scope';
import { getActionCard } from '~/services/copilot/cards';
import { listMappings } from '~/services/mappings/browse-mappings';
import type { PageHandle } from '../features/copilot/page-state';
import { CardConfirmation } from '../features/mappings/confirmations';
import { MappingTable } from '../features/mappings/mapping-table';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { QueryPager, SearchBox } from '../ui/list-controls';
import { Problem } from '../ui/messages';
import { EmptyState, Page } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'mappings' };

export const meta: MetaFunction = () => pageTitle('Mappings');

async function confirmationFor(scope: Scope, id: string): Promise<{ id: string; card?: ActionCard; problem?: string }> {
  try {
    return { id, card: await getActionCard(scope, id) };
  } catch (error) {
    if (isRefusal(error)) return { id, problem: error.message };
    throw error;
  }
}

export const loader = pageLoader(async (scope, { query, pageNumber }) => {
  const status = STATUSES.find((known) => known === query.get('status'));
  const cardId = query.get('confirm');
  return {
    list: await listMappings(scope, { search: query.get('q')?.trim() ?? '', status, page: pageNumber() }),
    confirmation: cardId ? await confirmationFor(scope, cardId) : undefined,
  };
});

export default function Mappings(): ReactElement {
  const { list, confirmation } = usePageData<typeof loader>();
  const [query, setQuery] = useQuery();
  const create = useSession().can('sources', 'write') && (
    <Button component={Link} to="/mappings/new" leftSection={<IconPlus size={14} />}>
      New mapping
    </Button>
  );
  const isEmpty = Object.keys(list.counts).length === 0 && !query.get('q');
  return (
    <Page
      title="Mappings"
      description="Each mapping turns a source’s records into nodes and relationships."
      actions={!isEmpty && create}
    >
      <Problem title="Nothing was done" message={confirmation?.problem} />
      {isEmpty ? (
        <EmptyState title="No mappings yet" actions={create}>
          Attach a CSV to the copilot and say “map this file”, or build one step by step.
        </EmptyState>
      ) : (
        <>
          <Group gap="xs">
            <SearchBox label="Search mappings" />
            <Group gap={6} role="group" aria-label="Status">
              {STATUSES.map((status) => (
                <Chip
                  key={status}
                  size="xs"
                  variant="outline"
                  checked={query.get('status') === status}
                  onChange={(isOn) => setQuery({ status: isOn ? status : undefined, page: undefined })}
                >
                  {STATUS_NAMES[status]} {formatCount(list.counts[status] ?? 0)}
                </Chip>
              ))}
            </Group>
          </Group>
          <MappingTable {...list} />
          <QueryPager total={list.total} />
        </>
      )}
      {confirmation?.card && (
        <CardConfirmation
          id={confirmation.id}
          card={confirmation.card}
          onClose={() => setQuery({ confirm: undefined }, true)}
        />
      )}
    </Page>
  );
}
