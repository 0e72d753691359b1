import { Checkbox, Group, Textarea } from '@mantine/core';
import type { ReactElement } from 'react';
import { type FieldsProps, inputsFor, ServerFields } from '~/app/ui/server-fields';
import { type ApiConnection, type DatabaseConnection, SINCE } from '~/engine/model/connection';

const ONLY_NEW = 'If you name one, each pull brings only the records that are new or changed by it.';

export function ApiFields(props: FieldsProps<ApiConnection>): ReactElement {
  const { text, choice, password } = inputsFor(props);
  const { value, onChange } = props;
  const { credentials, paging } = value;
  return (
    <>
      {text('url', 'Address', { placeholder: 'https://api.example.org/v1/households' })}
      <Group grow align="flex-start">
        {choice('credentials', 'Credentials', {
          none: 'None',
          bearer: 'Bearer token',
          header: 'A header',
          basic: 'User and password',
        })}
        {credentials === 'header' && text('credentialName', 'Header name', { placeholder: 'X-API-Key' })}
        {credentials === 'basic' && text('credentialName', 'User')}
        {credentials !== 'none' &&
          password({ bearer: 'Token', header: 'Header value', basic: 'Password' }[credentials])}
      </Group>
      <Group grow align="flex-start">
        {choice('paging', 'Paging', {
          link: 'Follow next links',
          page: 'Page numbers',
          offset: 'An offset',
          cursor: 'A cursor',
          none: 'One page only',
        })}
        {['page', 'offset', 'cursor'].includes(paging) &&
          text('pagingParameter', 'Query parameter', { placeholder: paging })}
        {paging === 'page' && choice('firstPage', 'First page', { 0: '0', 1: '1' })}
        {paging === 'cursor' && text('pagingPath', 'The cursor is at', { placeholder: 'meta.next_cursor' })}
        {paging === 'link' && text('pagingPath', 'The link is at', { placeholder: 'Detect' })}
      </Group>
      {paging !== 'none' && (
        <Checkbox
          label="Refuse a pull whose count differs from a total that the API gives"
          checked={value.checksTotal}
          onChange={({ target }) => onChange({ ...value, checksTotal: target.checked })}
        />
      )}
      <Group grow align="flex-start">
        {text('recordsPath', 'The records are at', { placeholder: 'Detect' })}
        {text('dropPrefix', 'Prefix to drop from keys')}
      </Group>
      <Checkbox
        label="Drop a form’s group path, so that household/size becomes size"
        checked={value.dropPath}
        onChange={({ target }) => onChange({ ...value, dropPath: target.checked })}
      />
      <Group grow align="flex-start">
        {text('timestampField', 'Timestamp field', { description: ONLY_NEW })}
        {value.timestampField.trim() &&
          text('sinceQuery', 'Query for what is new', {
            placeholder: `updated_since=${SINCE}`,
            description: 'Without it, every page is fetched and only what is new is kept.',
          })}
      </Group>
    </>
  );
}

export function DatabaseFields(props: FieldsProps<DatabaseConnection>): ReactElement {
  const { text, choice } = inputsFor(props);
  const { value, onChange } = props;
  return (
    <>
      <ServerFields {...props} />
      <Group grow align="flex-start">
        {choice('reads', 'Read', { table: 'A table or view', query: 'A query' })}
        {value.reads === 'table' && text('text', 'Table', { placeholder: 'hr.employees' })}
      </Group>
      {value.reads === 'query' && (
        <Textarea
          label="Query"
          placeholder="SELECT … FROM …"
          rows={5}
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={value.text}
          onChange={({ target }) => onChange({ ...value, text: target.value })}
        />
      )}
      {text('timestampField', 'Timestamp column', { description: ONLY_NEW })}
    </>
  );
}
