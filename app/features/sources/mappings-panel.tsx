import { Anchor, Button, Group, Menu, NativeSelect, Paper, Stack, Text } from '@mantine/core';
import { IconWand } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { Link } from 'react-router';
import { notify, send, useCommand, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { Sentences } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import { applyEdits } from '~/engine/model/apply-edits';
import { diffMappings } from '~/engine/model/diff-mapping';
import { emptyMapping, isErasureList, type Mapping } from '~/engine/model/mapping';
import { freeName } from '~/engine/model/names';
import type { Ontology } from '~/engine/model/ontology';
import { Refusal } from '~/engine/model/refusal';
import { asMappingColumn } from '~/engine/model/table';
import { EMPTY_VAULT, type Vault, withoutPart } from '~/engine/model/vault';
import { quoted } from '~/engine/model/wording';
import { deriveVault } from '~/engine/suggest/derive-vault';
import type { SourceDetail } from '~/services/sources/browse-sources';
import { StatusBadge } from '../mappings/status-badge';
import { useSession } from '../shell/session';
import { type PartChoice, PartDialog } from '../vault/part-dialog';
import { AddPartMenu, PartList } from '../vault/part-list';
import { useOtherVaults } from '../vault/use-other-vaults';

type Saved = SourceDetail['mappings'][number];

export interface PanelChoice extends PartChoice {
  mappingId?: string;
}

interface PanelProps {
  source: string;
  mappings: Saved[];
  ontology: Ontology;
  choice?: PanelChoice;
  onChoice(choice?: PanelChoice): void;
}

/** A Save counts as a review, so a mapping that needs one is changed in its editor. */
const isEditableHere = ({ status, mapping }: Saved): boolean => status === 'valid' && !isErasureList(mapping);

async function save(mapping: Mapping, saved?: Saved): Promise<void> {
  const { notes } = await send('saveMapping', { mapping, saved: saved && { id: saved.id, revision: saved.revision } });
  notify([`${quoted(mapping.name)} is saved.`, ...notes].join(' '));
}

function SourcePartDialog({
  source,
  mappings,
  ontology,
  choice,
  onChoice,
}: PanelProps & { choice: PanelChoice }): ReactElement {
  const editable = mappings.filter(isEditableHere);
  const [id, setId] = useState(choice.mappingId ?? editable[0]?.id ?? '');
  const others = useOtherVaults(id);
  const detected = useCommand('detectColumns', { source });
  const saved = editable.find((one) => one.id === id);
  const name = freeName(`${source} vault`, (taken) => mappings.some((one) => one.name === taken));
  const mapping = saved?.mapping ?? { ...emptyMapping(name, source), graph: false };
  return (
    <PartDialog
      key={id}
      {...choice}
      mapping={mapping}
      ontology={ontology}
      others={others ?? []}
      offered={detected.result?.map(asMappingColumn)}
      isWaiting={detected.isPending}
      action="Save"
      onEdit={(edits) => save(applyEdits(mapping, edits), saved)}
      onClose={() => onChoice(undefined)}
    >
      {choice.index === undefined && editable.length > 0 && (
        <NativeSelect
          label="Mapping"
          data={[
            ...editable.map((one) => ({ value: one.id, label: one.name })),
            { value: '', label: 'A new mapping, for the vault alone' },
          ]}
          value={id}
          onChange={({ target }) => setId(target.value)}
        />
      )}
    </PartDialog>
  );
}

export function MappingsPanel(props: PanelProps): ReactElement {
  const { source, mappings, ontology, choice, onChoice } = props;
  const canEdit = useSession().can('sources', 'write');
  const [asking, saving] = [useWork({ reloads: false }), useWork({ inline: true })];
  const [change, setChange] = useState<{ saved: Saved; mapping: Mapping }>();
  const propose = (saved: Saved, vault: Vault): void => {
    const mapping = applyEdits(saved.mapping, [{ op: 'set_vault', vault }]);
    if (diffMappings(saved.mapping, mapping).length === 0)
      throw new Refusal('Its vault has all that can be derived already.');
    saving.clear();
    setChange({ saved, mapping });
  };
  const derive = async (saved: Saved): Promise<void> => {
    const others = (await send('vaultMappings', {})).filter(({ id }) => id !== saved.id).map(({ mapping }) => mapping);
    propose(saved, deriveVault(saved.mapping, ontology, others));
  };
  const newMapping = `/mappings/new?${new URLSearchParams({ source })}`;
  return (
    <Section
      title="Mappings"
      actions={
        canEdit && (
          <AddPartMenu label="New" onAdd={(kind) => onChoice({ kind })}>
            <Menu.Item component={Link} to={newMapping}>
              Mapping
            </Menu.Item>
            <Menu.Item component={Link} to={`${newMapping}&automap`}>
              Mapping, with automap
            </Menu.Item>
          </AddPartMenu>
        )
      }
    >
      {mappings.length === 0 && (
        <Paper p="sm">
          <Stack gap="xs" align="flex-start">
            <Text c="dimmed">No mapping reads this source yet. Create one, or ask the copilot to map this file.</Text>
            {canEdit && (
              <Button
                component={Link}
                to={`${newMapping}&automap`}
                variant="default"
                leftSection={<IconWand size={14} />}
              >
                New, with automap
              </Button>
            )}
          </Stack>
        </Paper>
      )}
      {mappings.map((saved) => {
        const { id, name, status, mapping } = saved;
        const isEditable = canEdit && isEditableHere(saved);
        return (
          <Paper key={id} p="sm" role="group" aria-label={name}>
            <Stack gap="xs">
              <Group gap="xs" wrap="nowrap" justify="space-between">
                <Anchor component={Link} to={`/mappings/${id}`} fw={560} truncate>
                  {name}
                </Anchor>
                <StatusBadge status={status} />
              </Group>
              {mapping.vault && (
                <PartList
                  mapping={mapping}
                  actions={
                    isEditable
                      ? {
                          open: (kind, index) => onChoice({ kind, index, mappingId: id }),
                          remove: (kind, index) =>
                            propose(saved, withoutPart(mapping.vault ?? EMPTY_VAULT, kind, index)),
                        }
                      : undefined
                  }
                />
              )}
              {isEditable && !mapping.vault && (
                <Text size="xs" c="dimmed">
                  It feeds no Data Vault yet.
                </Text>
              )}
              {isEditable && (
                <Button variant="default" px={6} onClick={() => asking.run(() => derive(saved))}>
                  Derive from this mapping
                </Button>
              )}
            </Stack>
          </Paper>
        );
      })}
      {choice && <SourcePartDialog {...props} choice={choice} />}
      {change && (
        <Confirm
          title={`Change the vault of ${change.saved.name}`}
          action="Save"
          size="lg"
          work={saving}
          onConfirm={() => saving.run(() => save(change.mapping, change.saved).then(() => setChange(undefined)))}
          onCancel={() => setChange(undefined)}
        >
          <Sentences items={diffMappings(change.saved.mapping, change.mapping)} shown={14} />
        </Confirm>
      )}
    </Section>
  );
}
