import { Button, Group, NativeSelect, Stack, Table, Text, TextInput } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { own } from '~/engine/model/collections';
import { LIMITS } from '~/engine/model/limits';
import { OWN_TYPES, type TypedValues } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { findColumn } from '~/engine/model/names';
import { ownTypeOf } from '~/engine/suggest/lookups';
import type { StepProps } from './step';
import { ValueInput } from './value-input';

interface TypedValuesProps {
  step: StepProps;
  /** What one is called, such as "lookup property". */
  noun: string;
  path: string;
  values?: TypedValues;
  /** Names that it may not have. */
  taken?: readonly string[];
  /** A log names the property in each row, so none has a column of its own. */
  areLogged?: boolean;
  setting(property: string, value: TypedValues[string]): MappingEdit;
  removal(property: string): MappingEdit;
  extra?(property: string): ReactNode;
}

/** Properties that the mapping itself declares, each with a type. */
export function TypedValuesTable({
  step,
  noun,
  path,
  values = {},
  taken = [],
  areLogged,
  setting,
  removal,
  extra,
}: TypedValuesProps): ReactElement {
  const [typed, setTyped] = useState('');
  const name = typed.trim();
  const isTaken = taken.includes(name) || own(values, name) !== undefined;
  const add = (): void => {
    if (!name || isTaken) return;
    const column = areLogged ? undefined : findColumn(step.mapping.columns, name);
    step.edit(setting(name, { column: column?.name, type: ownTypeOf(column?.type) }));
    setTyped('');
  };
  return (
    <Stack gap={6}>
      <Table layout="fixed" withRowBorders={false} verticalSpacing={3} horizontalSpacing={4}>
        <Table.Tbody>
          {Object.entries(values).map(([property, { type, ...value }]) => (
            <Table.Tr key={property}>
              <Table.Td w="24%" className="cell">
                {property}
              </Table.Td>
              <Table.Td w={116}>
                <NativeSelect
                  aria-label={`Type of ${property}`}
                  data={OWN_TYPES}
                  value={type}
                  onChange={({ target }) =>
                    step.edit(setting(property, { ...value, type: target.value as typeof type }))
                  }
                />
              </Table.Td>
              <Table.Td>
                {areLogged ? (
                  <Text c="dimmed">From the rows whose attribute is this name</Text>
                ) : (
                  <ValueInput
                    step={step}
                    slot={{
                      name: property,
                      path: `${path}.${property}`,
                      type,
                      value,
                      editFor: (next) => setting(property, { ...next, type }),
                    }}
                  />
                )}
              </Table.Td>
              <Table.Td w={extra ? 72 : 36}>
                <Group gap={2} wrap="nowrap">
                  {extra?.(property)}
                  <IconButton
                    label={`Remove ${property}`}
                    icon={IconTrash}
                    onClick={() => step.edit(removal(property))}
                  />
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Group gap="xs" align="flex-start" px={4}>
        <TextInput
          size="xs"
          aria-label={`New ${noun}`}
          placeholder={`New ${noun}`}
          w={220}
          maxLength={LIMITS.nameLength}
          value={typed}
          error={isTaken && 'That name is in use.'}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && add()}
        />
        <Button variant="default" h={30} disabled={!name || isTaken} onClick={add}>
          Add
        </Button>
      </Group>
    </Stack>
  );
}
