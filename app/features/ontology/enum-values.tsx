import { Button, Group, Stack, TagsInput } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { own } from '~/engine/model/collections';
import { freeName } from '~/engine/model/names';
import type { Property } from '~/engine/model/ontology';
import { renameValue, updateProperty } from '~/engine/model/ontology-edit';
import { NameInput } from './name-input';

interface EnumValuesProps {
  property: Property;
  /** The values that are saved. Only those keep their old spelling as a synonym when renamed. */
  savedValues: readonly string[];
  change(mutate: (property: Property) => void): void;
}

export function EnumValues({ property, savedValues, change }: EnumValuesProps): ReactElement {
  const { values = [], synonyms } = property;
  const rename = (value: string, name: string): void =>
    change((draft) => renameValue(draft, value, name, savedValues.includes(value)));
  return (
    <Stack gap={6}>
      {[...values.entries()].map(([position, value]) => (
        <Group key={position} gap="xs" wrap="nowrap" align="flex-start">
          <NameInput
            aria-label={`Value ${position + 1} of ${property.name}`}
            name={value}
            taken={values}
            onRename={(name) => rename(value, name)}
          />
          <TagsInput
            flex={1}
            aria-label={`Other spellings of ${value}`}
            placeholder="Other spellings"
            value={own(synonyms, value) ?? []}
            onChange={(words) =>
              change((draft) => updateProperty(draft, { synonyms: { ...draft.synonyms, [value]: words } }))
            }
          />
          <IconButton
            label={`Remove the value ${value}`}
            icon={IconX}
            onClick={() =>
              change((draft) => updateProperty(draft, { values: values.filter((other) => other !== value) }))
            }
          />
        </Group>
      ))}
      <Group>
        <Button
          variant="subtle"
          leftSection={<IconPlus size={14} />}
          onClick={() =>
            change((draft) =>
              updateProperty(draft, { values: [...values, freeName('Value', (name) => values.includes(name))] }),
            )
          }
        >
          Add value
        </Button>
      </Group>
    </Stack>
  );
}
