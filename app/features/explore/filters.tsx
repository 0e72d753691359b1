import { Button, Group, NativeSelect, Pill, Popover, Stack, TextInput } from '@mantine/core';
import { IconFilter } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { useQuery } from '~/app/ui/page-data';
import { type Filter, MOST_FILTERS, OPERATORS, type Operator, operatorsFor, takesValue } from '~/engine/model/listing';
import { namesOf, type PropertyType } from '~/engine/model/ontology';
import type { ListedColumn } from '~/engine/query/listing';
import { filtersIn } from './links';

const INPUT_TYPES: Partial<Record<PropertyType, string>> = { number: 'number', date: 'date', datetime: 'date' };

function NewFilter({ columns, onAdd }: { columns: ListedColumn[]; onAdd(filter: Filter): void }): ReactElement {
  const [position, setPosition] = useState(0);
  const [chosen, setChosen] = useState<{ operator?: Operator; value?: string }>({});
  const { name, type, values } = columns[position] as ListedColumn;
  const options = type === 'boolean' ? ['true', 'false'] : values;
  const { operator = operatorsFor(type)[0] as Operator, value = options?.[0] ?? '' } = chosen;
  const input = {
    label: 'Value',
    value,
    onChange: ({ target }: { target: { value: string } }) => setChosen({ operator, value: target.value }),
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onAdd([name, operator, takesValue(operator) ? value : '']);
      }}
    >
      <Stack gap="xs">
        <NativeSelect
          label="Column"
          data={namesOf(columns)}
          value={name}
          onChange={({ target }) => {
            setPosition(target.selectedIndex);
            setChosen({});
          }}
        />
        <NativeSelect
          label="Test"
          data={operatorsFor(type).map((one) => ({ value: one, label: OPERATORS[one] }))}
          value={operator}
          onChange={({ target }) => setChosen({ value, operator: target.value as Operator })}
        />
        {takesValue(operator) &&
          (options ? (
            <NativeSelect {...input} data={options} />
          ) : (
            <TextInput {...input} type={INPUT_TYPES[type]} step="any" required withAsterisk={false} />
          ))}
        <Button type="submit">Add filter</Button>
      </Stack>
    </form>
  );
}

/** The filters that the URL's `where` holds. */
export function Filters({ columns }: { columns: ListedColumn[] }): ReactElement {
  const [query, setQuery] = useQuery();
  const [isOpen, setOpen] = useState(false);
  const filters = filtersIn(query);
  const change = (next: Filter[]): void => {
    setOpen(false);
    setQuery({ where: next.length ? JSON.stringify(next) : undefined, page: undefined });
  };
  return (
    <Group gap={6} flex={1}>
      <Popover opened={isOpen} onChange={setOpen} position="bottom-start" width={250} shadow="md" trapFocus returnFocus>
        <Popover.Target>
          <Button
            variant="default"
            leftSection={<IconFilter size={14} />}
            disabled={!columns.length || filters.length >= MOST_FILTERS}
            onClick={() => setOpen(!isOpen)}
          >
            Filter
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <NewFilter
            columns={columns}
            onAdd={(filter) => change([...filters.filter((other) => `${other}` !== `${filter}`), filter])}
          />
        </Popover.Dropdown>
      </Popover>
      {filters.map((filter) => {
        const text = [filter[0], OPERATORS[filter[1]], filter[2]].join(' ').trim();
        return (
          <Pill
            key={text}
            maw={280}
            withRemoveButton
            removeButtonProps={{ 'aria-label': `Remove the filter ${text}`, 'aria-hidden': false, tabIndex: 0 }}
            onRemove={() => change(filters.filter((other) => other !== filter))}
          >
            {text}
          </Pill>
        );
      })}
    </Group>
  );
}
