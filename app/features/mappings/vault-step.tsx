import { Button, Checkbox, Group, Paper, Stack, Text } from '@mantine/core';
import { IconWand } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { checkVaultAmong, checkVaultForm } from '~/engine/model/check-vault';
import { messagesOf } from '~/engine/model/issue';
import { isLookup } from '~/engine/model/lookups';
import { EMPTY_VAULT, withoutPart } from '~/engine/model/vault';
import { deriveVault } from '~/engine/suggest/derive-vault';
import { type PartChoice, PartDialog } from '../vault/part-dialog';
import { AddPartMenu, PartList } from '../vault/part-list';
import { useOtherVaults } from '../vault/use-other-vaults';
import type { StepProps } from './step';

export function VaultStep({ draft, mapping, ontology, edit }: StepProps): ReactElement {
  const others = useOtherVaults(draft.saved?.id);
  const [choice, setChoice] = useState<PartChoice>();
  const work = useWork({ reloads: false });
  const { vault = EMPTY_VAULT } = mapping;
  const derive = async (): Promise<void> =>
    edit({ op: 'set_vault', vault: deriveVault(mapping, ontology, others ?? []) });
  return (
    <Paper p="md">
      <Stack gap="sm">
        <Group gap="xs">
          <Text c="dimmed" flex="1 1 260px">
            The same records can feed a Data Vault: a node is a hub, a relation a link, and the other columns are
            satellites.
          </Text>
          <Button
            variant="default"
            leftSection={<IconWand size={14} />}
            disabled={!others}
            onClick={() => work.run(derive)}
          >
            Derive from this mapping
          </Button>
          <AddPartMenu label="Add" onAdd={(kind) => setChoice({ kind })} />
        </Group>
        {mapping.vault && (
          <PartList
            mapping={mapping}
            actions={{
              open: (kind, index) => setChoice({ kind, index }),
              remove: (kind, index) => edit({ op: 'set_vault', vault: withoutPart(vault, kind, index) }),
            }}
          />
        )}
        <Problem
          message={messagesOf([...checkVaultForm(mapping), ...checkVaultAmong(mapping, others ?? [])]).join('\n')}
        />
        {!isLookup(mapping) && (mapping.vault || mapping.graph === false) && (
          <Checkbox
            label="Feed the vault alone, and not the graph"
            checked={mapping.graph === false}
            onChange={({ target }) => edit({ op: 'set', graph: !target.checked })}
          />
        )}
      </Stack>
      {choice && (
        <PartDialog
          {...choice}
          mapping={mapping}
          ontology={ontology}
          others={others ?? []}
          action="Done"
          onEdit={(edits) => edit(...edits)}
          onClose={() => setChoice(undefined)}
        />
      )}
    </Paper>
  );
}
