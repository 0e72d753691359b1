import { Group, NativeSelect, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { quoted } from '~/engine/model/wording';
import { auditChoices, listAudit } from '~/services/access/audit-trail';
import { describeAudited } from '../features/audit/actions';
import type { PageHandle } from '../features/copilot/page-state';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { pageTitle } from '../ui/format';
import { QueryPager } from '../ui/list-controls';
import { Page } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';
export const handle: PageHandle = { page: 'audit' };
export const meta: MetaFunction = () => pageTitle('Audit');

export const loader = pageLoader(async (scope, { query, pageNumber }) => ({
  ...(await listAudit(scope, {
    author: query.get('author') ?? undefined,
    action: query.get('action') ?? undefined,
    page: pageNumber(),
  })),
  ...(await auditChoices(scope)),
}));

export default function Audit(): ReactElement {
  const { rows, total, authors, actions } = usePageData<typeof loader>();
  const [query, setQuery] = useQuery();
  const filter = (name: string, label: string, options: { value: string; label: string }[]): ReactElement => (
    <NativeSelect
      aria-label={label}
      maw={260}
      data={[{ value: '', label }, ...options]}
      value={query.get(name) ?? ''}
      onChange={({ target }) => setQuery({ [name]: target.value, page: undefined })}
    />
  );
  return (
    <Page title="Audit" description="Who changed or confirmed what, when, and from which card.">
      <Group gap="xs">
        {filter(
          'author',
          'Anyone',
          authors.map((value) => ({ value, label: value })),
        )}
        {filter(
          'action',
          'Any action',
          actions.map((value) => ({ value, label: describeAudited(value) })),
        )}
      </Group>
      <DataTable
        label="Audit trail"
        rows={rows}
        columns={[
          { title: 'When', cell: ({ at }) => `${at.slice(0, 19).replace('T', ' ')} UTC` },
          {
            title: 'Who',
            cell: ({ author, token }) => (
              <>
                {author}
                {token && (
                  <Text size="xs" c="dimmed" truncate>
                    with the token {quoted(token)}
                  </Text>
                )}
              </>
            ),
          },
          { title: 'Did', cell: ({ action }) => describeAudited(action) },
          { title: 'What', wraps: true, cell: ({ subject }) => subject },
          {
            title: 'From the card',
            wraps: true,
            cell: ({ cards }) =>
              cards.map(({ id, title, assistant }) => (
                <div key={id}>
                  {title}
                  {assistant && (
                    <Text size="xs" c="dimmed">
                      proposed by {quoted(assistant)}
                    </Text>
                  )}
                </div>
              )),
          },
        ]}
      />
      <QueryPager total={total} />
    </Page>
  );
}
