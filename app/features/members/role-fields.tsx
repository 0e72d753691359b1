import { Group, Input, SegmentedControl, Stack, Switch } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Role } from '~/engine/model/grants';
import { ACCESS_LEVELS, type Access, ALL_GRANTS, allows, type Grant } from '~/engine/model/grants';

export const GRANT_FIELDS: { grant: Grant; label: string; description: string }[] = [
  { grant: 'ontology', label: 'Ontology', description: 'The copilot needs at least read' },
  { grant: 'sources', label: 'Data sources', description: 'Mappings and sources’ settings' },
  { grant: 'data', label: 'Data', description: 'Read: Explore and samples. Write: upload and load' },
];

export function RoleFields({
  role,
  most,
  onChange,
}: {
  role: Role /** The most that can be given. */;
  most?: Role;
  onChange(role: Role): void;
}): ReactElement {
  const { isAdmin, grants } = role;
  return (
    <Stack gap="sm">
      {GRANT_FIELDS.map(({ grant, label, description }) => (
        <Group key={grant} justify="space-between" wrap="nowrap">
          <Input.Wrapper label={label} description={description} labelElement="div" />
          <SegmentedControl
            size="xs"
            style={{ flexShrink: 0 }}
            aria-label={label}
            disabled={isAdmin}
            data={ACCESS_LEVELS.map((value) => ({
              value,
              label: value,
              disabled: most && !allows(most.grants, grant, value),
            }))}
            value={(isAdmin ? ALL_GRANTS : grants)[grant]}
            onChange={(level) => onChange({ isAdmin, grants: { ...grants, [grant]: level as Access } })}
          />
        </Group>
      ))}
      {most?.isAdmin !== false && (
        <Switch
          label="Administrator"
          description="Has every grant, and manages members and settings"
          checked={isAdmin}
          onChange={() => onChange({ grants, isAdmin: !isAdmin })}
        />
      )}
    </Stack>
  );
}
