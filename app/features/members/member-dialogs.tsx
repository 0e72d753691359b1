import { Button, CopyButton, Group, Modal, Stack, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import type { MemberRow, Role } from '~/services/access/members';
import { RoleFields } from './role-fields';

const READER: Role = { isAdmin: false, grants: { ontology: 'read', sources: 'read', data: 'read' } };

export function InviteDialog({ onClose }: { onClose(): void }): ReactElement {
  const work = useWork({ inline: true });
  const [email, setEmail] = useState('');
  const [role, setRole] = useState(READER);
  const [link, setLink] = useState<string>();
  if (link) {
    return (
      <Modal opened title="Invitation created" onClose={onClose}>
        <Stack gap="sm">
          <Text>Send this link to {email}. It works once, for seven days, and is not shown again.</Text>
          <Group gap="xs" wrap="nowrap">
            <TextInput
              aria-label="Invitation link"
              flex={1}
              readOnly
              value={link}
              onFocus={({ target }) => target.select()}
            />
            <CopyButton value={link}>
              {({ copied, copy }) => (
                <Button h={36} onClick={copy}>
                  {copied ? 'Copied' : 'Copy'}
                </Button>
              )}
            </CopyButton>
          </Group>
        </Stack>
      </Modal>
    );
  }
  const invite = (): unknown =>
    work.run(async () => setLink(`${location.origin}/join/${await send('invite', { email, ...role })}`));
  return (
    <Confirm title="Invite someone" action="Create invitation" work={work} onConfirm={invite} onCancel={onClose}>
      <TextInput
        label="Email"
        type="email"
        data-autofocus
        value={email}
        onChange={({ target }) => setEmail(target.value)}
      />
      <RoleFields role={role} onChange={setRole} />
    </Confirm>
  );
}

interface MemberDialogProps {
  member: MemberRow;
  onClose(): void;
}

export function RoleDialog({ member, onClose }: MemberDialogProps): ReactElement {
  const work = useWork({ inline: true });
  const [role, setRole] = useState<Role>(member);
  const save = (): unknown =>
    work.run(() => send('setRole', { id: member.userId, isAdmin: role.isAdmin, grants: role.grants }).then(onClose));
  return (
    <Confirm title={`Access for ${member.name}`} action="Save access" work={work} onConfirm={save} onCancel={onClose}>
      <RoleFields role={role} onChange={setRole} />
    </Confirm>
  );
}

export function RemoveDialog({ member, onClose }: MemberDialogProps): ReactElement {
  const work = useWork({ inline: true });
  const remove = (): unknown => work.run(() => send('removeMember', { id: member.userId }).then(onClose));
  return (
    <Confirm
      title={`Remove ${member.name}?`}
      action="Remove member"
      isDestructive
      work={work}
      onConfirm={remove}
      onCancel={onClose}
    >
      <Text>They are signed out at once, and their conversations go. Whatever they saved or uploaded stays.</Text>
    </Confirm>
  );
}
