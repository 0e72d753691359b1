import { Button, Menu, Text, TextInput } from '@mantine/core';
import { IconBuilding, IconCheck, IconPlus, IconSelector } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { notifyProblem, send, useWork } from '../../ui/commands';
import { Confirm } from '../../ui/confirm';
import { reopen } from '../../ui/workspace';
import { useSession } from './session';

function NewWorkspace({ onClose }: { onClose(): void }): ReactElement {
  const [name, setName] = useState('');
  const work = useWork({ inline: true, reloads: false });
  return (
    <Confirm
      title="New workspace"
      action="Create workspace"
      work={work}
      onConfirm={() => work.run(() => send('createWorkspace', { name }).then(reopen))}
      onCancel={onClose}
    >
      <TextInput
        label="Name"
        description="An office or a tenant, say. It has its own ontology, sources, mappings and members."
        data-autofocus
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
    </Confirm>
  );
}

export function WorkspaceSwitcher(): ReactElement {
  const { actor, workspaces } = useSession();
  const [isCreating, setCreating] = useState(false);
  const current = workspaces.find(({ id }) => id === actor.workspaceId)?.name;
  return (
    <>
      <Menu position="bottom-start" width={240} shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button
            variant="default"
            h={32}
            px={10}
            justify="flex-start"
            aria-label={`Workspace: ${current}`}
            leftSection={<IconBuilding size={17} stroke={1.7} />}
            rightSection={<IconSelector size={14} />}
            styles={{ label: { flex: 1 } }}
            style={{ flexShrink: 0 }}
          >
            <Text span truncate inherit>
              {current}
            </Text>
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah="70vh" style={{ overflowY: 'auto' }}>
          {workspaces.map(({ id, name }) => (
            <Menu.Item
              key={id}
              className="wraps"
              rightSection={id === actor.workspaceId && <IconCheck size={14} role="img" aria-label="This one" />}
              onClick={() => send('switchWorkspace', { id }).then(reopen, notifyProblem)}
            >
              {name}
            </Menu.Item>
          ))}
          {actor.isAdmin && (
            <>
              <Menu.Divider />
              <Menu.Item leftSection={<IconPlus size={14} />} onClick={() => setCreating(true)}>
                New workspace
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {isCreating && <NewWorkspace onClose={() => setCreating(false)} />}
    </>
  );
}
