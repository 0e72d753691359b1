import { Button, Group, Paper, Text, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { BEYOND_ERASURE } from '~/engine/model/erasure';
import { quoted } from '~/engine/model/wording';
import { send, useWork } from '../../ui/commands';
import { Confirm } from '../../ui/confirm';
import { reopen } from '../../ui/workspace';
import { useSession } from '../shell/session';
export function WorkspaceForm(): ReactElement {
  const { actor, workspaces } = useSession();
  const saved = workspaces.find(({ id }) => id === actor.workspaceId)?.name ?? '';
  const [name, setName] = useState(saved);
  const [confirmation, setConfirmation] = useState<string>();
  const [renaming, deleting] = [useWork(), useWork({ inline: true, reloads: false })];
  return (
    <Paper p="md">
      <Group align="flex-end">
        <TextInput
          label="Workspace name"
          flex="1 1 200px"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Button
          variant="default"
          disabled={name.trim() === saved}
          loading={renaming.isPending}
          onClick={() => renaming.run(() => send('renameWorkspace', { name }))}
        >
          Rename
        </Button>
        {workspaces.length > 1 && (
          <Button variant="default" onClick={() => setConfirmation('')}>
            Delete workspace
          </Button>
        )}
      </Group>
      {confirmation !== undefined && (
        <Confirm
          title={`Delete ${quoted(saved)}?`}
          action="Delete for good"
          isDestructive
          isBlocked={confirmation.trim() !== saved}
          work={deleting}
          onConfirm={() => deleting.run(() => send('deleteWorkspace', { name: confirmation }).then(reopen))}
          onCancel={() => setConfirmation(undefined)}
        >
          <Text>
            Its ontology, mappings, files, versions, conversations and audit trail go, and so do the accounts that are
            in no other workspace. {BEYOND_ERASURE}
          </Text>
          <TextInput
            label="Type its name to confirm"
            value={confirmation}
            onChange={({ target }) => setConfirmation(target.value)}
          />
        </Confirm>
      )}
    </Paper>
  );
}
