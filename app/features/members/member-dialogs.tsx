import { Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import type { Role } from '~/engine/model/grants';
import type { MemberRow } from '~/services/access/members';
import { ShownOnce } from '../../ui/shown-once';
import { RoleFields } from './role-fields';

const READER: Role = { isAdmin: false, grants: { ontology: 'read', sources: 'read', data: 'read' } };

export function InviteDialog({ onClose }: { onClose(): void }): ReactElement {
  const work = useWork({ inline: true });
  const [email, setEmail] = useState('');
  const [role, setRole] = useState(READER);
  const [link, setLink] = useState<string>();
  if (link) {
    return (
      <ShownOnce title="Invitation created" label="Invitation link" value={link} onClose={onClose}>
        <Text>Send this link to {email}. It works once, for seven days, and is not shown again.</Text>
      </ShownOnce>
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
      <Text>
        They lose this workspace at once, with their tokens and conversations in it. Whatever they saved or uploaded
        stays.
      </Text>
    </Confirm>
  );
}

export function ResetDialog({ member, onClose }: MemberDialogProps): ReactElement {
  const work = useWork({ inline: true });
  const [link, setLink] = useState<string>();
  if (link) {
    return (
      <ShownOnce title="Link created" label="Reset link" value={link} onClose={onClose}>
        <Text>Send this link to {member.email}. It works once, for a day, and is not shown again.</Text>
      </ShownOnce>
    );
  }
  const reset = (): unknown =>
    work.run(async () => setLink(`${location.origin}/reset/${await send('resetPassword', { id: member.userId })}`));
  return (
    <Confirm
      title={`Reset the password of ${member.name}?`}
      action="Create link"
      work={work}
      onConfirm={reset}
      onCancel={onClose}
    >
      <Text>
        You get a link with which they choose a new one. Until it is used, their password and sessions stay as they are.
      </Text>
    </Confirm>
  );
}
