import { Button, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { MetaFunction } from 'react-router';
import { describeRole } from '~/engine/model/grants';
import { capitalised, quoted } from '~/engine/model/wording';
import { hasPassword } from '~/services/access/passwords';
import type { TokenRow } from '~/services/access/tokens';
import { listTokens } from '~/services/access/tokens';
import { PasswordForm } from '../features/account/password-form';
import { TokenDialog } from '../features/account/token-dialog';
import type { PageHandle } from '../features/copilot/page-state';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { Confirm } from '../ui/confirm';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';
export const handle: PageHandle = { page: 'account' };
export const meta: MetaFunction = () => pageTitle('Account');

export const loader = pageLoader(async (scope) => ({
  tokens: await listTokens(scope),
  hasPassword: await hasPassword(scope),
}));

export default function Account(): ReactElement {
  const data = usePageData<typeof loader>();
  const { actor } = useSession();
  const work = useWork({ inline: true });
  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<TokenRow>();
  return (
    <Page title="Account" description={`${actor.name}, ${actor.email}`}>
      <Section title="Password">
        {data.hasPassword ? (
          <PasswordForm />
        ) : (
          <Text c="dimmed">You sign in through your organisation, and have no password here.</Text>
        )}
      </Section>
      <Section
        title={actor.isAdmin ? 'Everyone’s tokens in this workspace' : 'Your tokens in this workspace'}
        actions={
          <Button variant="default" leftSection={<IconPlus size={15} />} onClick={() => setCreating(true)}>
            New token
          </Button>
        }
      >
        <DataTable
          label="Tokens"
          rows={data.tokens}
          empty="None yet. A token lets a program use the API, or an outside assistant propose cards."
          columns={[
            { title: 'Name', cell: ({ name }) => name },
            { title: 'For', cell: ({ kind }) => (kind === 'api' ? 'API' : 'Assistant') },
            actor.isAdmin && { title: 'Acts for', cell: ({ owner }) => owner },
            { title: 'Access', wraps: true, cell: (token) => capitalised(describeRole(token)) },
            { title: 'Last used', cell: ({ lastUsedAt }) => (lastUsedAt ? formatTime(lastUsedAt) : 'Never') },
            { title: 'Expires', cell: ({ expiresAt }) => expiresAt?.slice(0, 10) ?? 'Never' },
            {
              title: 'Actions',
              isNumber: true,
              cell: (token) => (
                <Button
                  variant="subtle"
                  h={24}
                  px={8}
                  aria-label={`Revoke ${token.name}`}
                  onClick={() => setDoomed(token)}
                >
                  Revoke
                </Button>
              ),
            },
          ]}
        />
      </Section>
      {isCreating && <TokenDialog onClose={() => setCreating(false)} />}
      {doomed && (
        <Confirm
          title={`Revoke ${quoted(doomed.name)}?`}
          action="Revoke token"
          isDestructive
          work={work}
          onConfirm={() => work.run(() => send('revokeToken', { id: doomed.id }).then(() => setDoomed(undefined)))}
          onCancel={() => setDoomed(undefined)}
        >
          <Text>Whatever uses it is refused from now on.</Text>
        </Confirm>
      )}
    </Page>
  );
}
