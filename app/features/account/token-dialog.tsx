import { Code, Divider, Group, NativeSelect, Radio, Stack, Text, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { Role } from '~/engine/model/grants';
import { sharedRole } from '~/engine/model/grants';
import type { TokenKind } from '~/services/access/scope';
import { send, useWork } from '../../ui/commands';
import { Confirm } from '../../ui/confirm';
import { ShownOnce } from '../../ui/shown-once';
import { RoleFields } from '../members/role-fields';
import { useSession } from '../shell/session';

const KINDS: Record<TokenKind, { label: string; description: string }> = {
  api: {
    label: 'A program',
    description: 'It uses the API or the command line, and can save and load as far as its access goes.',
  },
  assistant: {
    label: 'An outside assistant',
    description: 'It gets the copilot’s tools over MCP. It can read and propose; its cards wait here for you.',
  },
};
const LIFETIMES = [
  { value: '30', label: '30 days' },
  { value: '90', label: '90 days' },
  { value: '365', label: 'A year' },
  { value: '', label: 'Until it is revoked' },
];
const USUAL: Record<TokenKind, Role> = {
  api: { isAdmin: false, grants: { ontology: 'read', sources: 'read', data: 'read' } },
  assistant: { isAdmin: false, grants: { ontology: 'write', sources: 'write', data: 'read' } },
};

export function TokenDialog({ onClose }: { onClose(): void }): ReactElement {
  const { actor } = useSession();
  const work = useWork({ inline: true });
  const [{ name, kind, days }, setForm] = useState({ name: '', kind: 'api' as TokenKind, days: '90' });
  const [chosen, setRole] = useState<Role>();
  const [token, setToken] = useState<string>();
  const most = { ...actor, isAdmin: actor.isAdmin && kind === 'api' };
  const role = sharedRole(chosen ?? USUAL[kind], most);
  if (token) {
    return (
      <ShownOnce title="Token created" label="Token" value={token} onClose={onClose}>
        <Text>
          {kind === 'api' ? (
            <>
              Set <Code>MAPWRIGHT_TOKEN</Code> to it for the command line, or send it as a bearer token to{' '}
              <Code>{location.origin}/api/v1</Code>.
            </>
          ) : (
            <>
              Give the assistant the address <Code>{location.origin}/mcp</Code>, and this as its bearer token.
            </>
          )}{' '}
          It is not shown again.
        </Text>
      </ShownOnce>
    );
  }
  const create = (): unknown =>
    work.run(async () => setToken(await send('createToken', { name, kind, days: Number(days) || null, ...role })));
  return (
    <Confirm title="New token" action="Create token" size="lg" work={work} onConfirm={create} onCancel={onClose}>
      <Group grow align="flex-start">
        <TextInput
          label="Name"
          data-autofocus
          value={name}
          onChange={({ target }) => setForm({ name: target.value, kind, days })}
        />
        <NativeSelect
          label="It works for"
          data={LIFETIMES}
          value={days}
          onChange={({ target }) => setForm({ name, kind, days: target.value })}
        />
      </Group>
      <Radio.Group
        label="Who will use it"
        value={kind}
        onChange={(next) => setForm({ name, days, kind: next as TokenKind })}
      >
        <Stack gap="xs" mt={6}>
          {Object.entries(KINDS).map(([value, words]) => (
            <Radio key={value} value={value} {...words} />
          ))}
        </Stack>
      </Radio.Group>
      <Divider />
      <RoleFields role={role} most={most} onChange={setRole} />
    </Confirm>
  );
}
