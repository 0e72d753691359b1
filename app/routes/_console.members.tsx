import { Badge, Button, Group, Text } from '@mantine/core';
import { IconKey, IconPencil, IconTrash, IconUserPlus } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { MetaFunction } from 'react-router';
import { listInvitations } from '~/services/access/invitations';
import { listMembers, type MemberRow } from '~/services/access/members';
import type { PageHandle } from '../features/copilot/page-state';
import { InviteDialog, RemoveDialog, ResetDialog, RoleDialog } from '../features/members/member-dialogs';
import { GRANT_FIELDS } from '../features/members/role-fields';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { IconButton } from '../ui/icon-button';
import { Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'members' };

export const meta: MetaFunction = () => pageTitle('Members');

export const loader = pageLoader(async (scope) => ({
  members: await listMembers(scope),
  invitations: await listInvitations(scope),
}));

export default function Members(): ReactElement {
  const { members, invitations } = usePageData<typeof loader>();
  const work = useWork();
  const [dialog, setDialog] = useState<ReactElement>();
  const onClose = (): void => setDialog(undefined);
  return (
    <Page
      title="Members"
      description="Who can sign in, and what each may do."
      actions={
        <Button leftSection={<IconUserPlus size={15} />} onClick={() => setDialog(<InviteDialog onClose={onClose} />)}>
          Invite
        </Button>
      }
    >
      <DataTable
        label="Members"
        rows={members}
        columns={[
          {
            title: 'Person',
            cell: ({ name, email, isAdmin }) => (
              <>
                <Group gap="xs" wrap="nowrap">
                  <Text fw={560} truncate>
                    {name}
                  </Text>
                  {isAdmin && <Badge>Administrator</Badge>}
                </Group>
                <Text size="xs" c="dimmed" truncate>
                  {email}
                </Text>
              </>
            ),
          },
          ...GRANT_FIELDS.map(({ grant, label }) => ({
            title: label,
            cell: ({ isAdmin, grants }: MemberRow) => (isAdmin ? 'write' : grants[grant]),
          })),
          {
            title: 'Actions',
            isNumber: true,
            cell: (member) => (
              <>
                <IconButton
                  label={`Change access for ${member.name}`}
                  icon={IconPencil}
                  onClick={() => setDialog(<RoleDialog member={member} onClose={onClose} />)}
                />
                <IconButton
                  label={`Reset the password of ${member.name}`}
                  icon={IconKey}
                  onClick={() => setDialog(<ResetDialog member={member} onClose={onClose} />)}
                />
                <IconButton
                  label={`Remove ${member.name}`}
                  icon={IconTrash}
                  onClick={() => setDialog(<RemoveDialog member={member} onClose={onClose} />)}
                />
              </>
            ),
          },
        ]}
      />
      {invitations.length > 0 && (
        <Section title="Open invitations">
          <DataTable
            label="Open invitations"
            rows={invitations}
            columns={[
              { title: 'Email', cell: ({ email }) => email },
              { title: 'Expires', cell: ({ expiresAt }) => formatTime(expiresAt) },
              {
                title: 'Actions',
                isNumber: true,
                cell: ({ id }) => (
                  <Button variant="subtle" h={24} onClick={() => work.run(() => send('withdrawInvitation', { id }))}>
                    Withdraw
                  </Button>
                ),
              },
            ]}
          />
        </Section>
      )}
      {dialog}
    </Page>
  );
}
