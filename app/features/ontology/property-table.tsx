import { Button, Checkbox, Group, NativeSelect, Stack, Table, TextInput } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { Fragment, type ReactElement, useState } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { Pager } from '~/app/ui/list-controls';
import { freeName } from '~/engine/model/names';
import {
  isEvent,
  isRelationship,
  mustFind,
  namesOf,
  type Owner,
  PROPERTY_TYPES,
  type Property,
  type PropertyType,
} from '~/engine/model/ontology';
import { removeProperty, renameProperty, setKey, updateProperty } from '~/engine/model/ontology-edit';
import { PAGE_SIZE } from '~/engine/model/paging';
import { EnumValues } from './enum-values';
import { NameInput } from './name-input';

export interface OwnerProps {
  owner: Owner;
  saved?: Owner;
  change(mutate: (owner: Owner) => void): void;
}

function PropertyRow({
  owner,
  saved,
  change,
  property,
  hasKey,
  isNew,
}: OwnerProps & { property: Property; hasKey: boolean; isNew: boolean }): ReactElement {
  const { name, type, required = false, description = '' } = property;
  const key = owner.key ?? [];
  const changeIt = (mutate: (property: Property, owner: Owner) => void): void =>
    change((draft) => mutate(mustFind(draft.properties, name), draft));
  return (
    <Fragment>
      <Table.Tr>
        <Table.Td>
          <NameInput
            aria-label={`Name of ${name}`}
            autoFocus={isNew}
            name={name}
            taken={namesOf(owner.properties)}
            onRename={(next) => changeIt((draft, holder) => renameProperty(holder, draft, next))}
          />
        </Table.Td>
        <Table.Td>
          <NativeSelect
            aria-label={`Type of ${name}`}
            data={PROPERTY_TYPES}
            value={type}
            onChange={({ target: { value } }) =>
              changeIt((draft) => updateProperty(draft, { type: value as PropertyType }))
            }
          />
        </Table.Td>
        {hasKey && (
          <Table.Td>
            <Checkbox
              aria-label={`${name} is part of the key`}
              checked={key.includes(name)}
              onChange={() =>
                change((draft) =>
                  setKey(draft, key.includes(name) ? key.filter((part) => part !== name) : [...key, name]),
                )
              }
            />
          </Table.Td>
        )}
        <Table.Td>
          <Checkbox
            aria-label={`${name} is required`}
            checked={required}
            onChange={() => changeIt((draft) => updateProperty(draft, { required: !required }))}
          />
        </Table.Td>
        <Table.Td>
          <TextInput
            aria-label={`Description of ${name}`}
            value={description}
            onChange={({ target: { value } }) => changeIt((draft) => updateProperty(draft, { description: value }))}
          />
        </Table.Td>
        <Table.Td>
          <IconButton
            label={`Remove ${name}`}
            icon={IconTrash}
            onClick={() => changeIt((draft, holder) => removeProperty(holder, draft))}
          />
        </Table.Td>
      </Table.Tr>
      {type === 'enum' && (
        <Table.Tr>
          <Table.Td colSpan={6} ps="xl">
            <EnumValues
              property={property}
              savedValues={saved?.properties.find(({ id }) => id === property.id)?.values ?? []}
              change={changeIt}
            />
          </Table.Td>
        </Table.Tr>
      )}
    </Fragment>
  );
}

export function PropertyTable(props: OwnerProps): ReactElement {
  const { owner, change } = props;
  const [page, setPage] = useState(1);
  const [newId, setNewId] = useState<string>();
  const hasKey = isRelationship(owner) ? owner.cardinality === 'many' : !isEvent(owner);
  const add = (): void => {
    const id = randomId('');
    change((draft) =>
      draft.properties.push({
        id,
        name: freeName('property', (name) => namesOf(draft.properties).includes(name)),
        type: 'text',
      }),
    );
    setNewId(id);
    setPage(Math.ceil((owner.properties.length + 1) / PAGE_SIZE));
  };
  return (
    <Stack gap={6}>
      {owner.properties.length > 0 && (
        <Table
          withRowBorders={false}
          verticalSpacing={3}
          horizontalSpacing={4}
          aria-label={`Properties of ${owner.name}`}
        >
          <Table.Thead>
            <Table.Tr>
              <Table.Th w="30%">Property</Table.Th>
              <Table.Th w={118}>Type</Table.Th>
              {hasKey && <Table.Th w={36}>Key</Table.Th>}
              <Table.Th w={64}>Required</Table.Th>
              <Table.Th colSpan={2}>Description</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {owner.properties.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((property) => (
              <PropertyRow
                key={property.id}
                {...props}
                property={property}
                hasKey={hasKey}
                isNew={property.id === newId}
              />
            ))}
          </Table.Tbody>
        </Table>
      )}
      <Pager total={owner.properties.length} page={page} onChange={setPage} />
      <Group>
        <Button variant="subtle" leftSection={<IconPlus size={14} />} onClick={add}>
          Add property
        </Button>
      </Group>
    </Stack>
  );
}
