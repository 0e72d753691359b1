import { Box, Button, Group, Menu, Stack, Text } from '@mantine/core';
import { IconChevronDown, IconPencil, IconTrash } from '@tabler/icons-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { describeVault } from '~/engine/model/describe-vault';
import type { Mapping } from '~/engine/model/mapping';
import { PART_KINDS, PART_NAMES, type PartKind } from '~/engine/model/vault';
import { capitalised } from '~/engine/model/wording';

interface PartListProps {
  mapping: Mapping;
  /** Without these it is read only. */
  actions?: { open(kind: PartKind, index: number): void; remove(kind: PartKind, index: number): void };
}

export function PartList({ mapping, actions }: PartListProps): ReactElement {
  return (
    <Stack component="ul" gap={6} m={0} p={0} aria-label={`The vault of ${mapping.name}`}>
      {describeVault(mapping).map(({ table, details, at }) => (
        <Group component="li" key={at.join()} gap={0} wrap="nowrap">
          <Box flex={1} miw={0}>
            <Text fw={560} truncate title={table}>
              {table}
            </Text>
            <Text size="xs" c="dimmed" truncate title={details}>
              {details}
            </Text>
          </Box>
          {actions && (
            <>
              <IconButton label={`Edit ${table}`} icon={IconPencil} onClick={() => actions.open(...at)} />
              <IconButton label={`Remove ${table}`} icon={IconTrash} onClick={() => actions.remove(...at)} />
            </>
          )}
        </Group>
      ))}
    </Stack>
  );
}

export function AddPartMenu({
  label,
  onAdd,
  children,
}: {
  label: string;
  onAdd(kind: PartKind): void;
  children?: ReactNode;
}): ReactElement {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" rightSection={<IconChevronDown size={14} />}>
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {children}
        <Menu.Label>Data Vault</Menu.Label>
        {PART_KINDS.map((kind) => (
          <Menu.Item key={kind} onClick={() => onAdd(kind)}>
            {capitalised(PART_NAMES[kind])}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
