import { Group, NativeSelect, NumberInput, PasswordInput, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactElement } from 'react';
import type { z } from 'zod';
import { type DatabaseServer, isSameRecipient, type Recipient } from '~/engine/model/connection';
import { Refusal } from '~/engine/model/refusal';

export interface FieldsProps<C> {
  value: C;
  onChange(value: C): void;
  secret: { value: string; stored: StoredSecret; onChange(value: string): void };
}

type StoredSecret = 'none' | 'usable' | 'outdated';

/** `owner` is what the stored secret was entered for, if there is one. */
export function storedSecret(owner: Recipient | undefined, edited: Recipient): StoredSecret {
  if (!owner) return 'none';
  return isSameRecipient(owner, edited) ? 'usable' : 'outdated';
}

type TextKey<C> = { [Key in keyof C]: C[Key] extends string ? Key : never }[keyof C];

export function inputsFor<C>({ value, onChange, secret }: FieldsProps<C>): {
  text(key: TextKey<C>, label: string, more?: TextInputProps): ReactElement;
  choice(key: keyof C, label: string, options: Record<string, string>): ReactElement;
  password(label: string): ReactElement;
} {
  return {
    text: (key, label, more) => (
      <TextInput
        label={label}
        autoComplete="off"
        inputWrapperOrder={['label', 'input', 'description']}
        value={value[key] as string}
        onChange={({ target }) => onChange({ ...value, [key]: target.value })}
        {...more}
      />
    ),
    choice: (key, label, options) => (
      <NativeSelect
        label={label}
        data={Object.entries(options).map(([option, text]) => ({ value: option, label: text }))}
        value={String(value[key])}
        onChange={({ target }) =>
          onChange({ ...value, [key]: typeof value[key] === 'number' ? Number(target.value) : target.value })
        }
      />
    ),
    password: (label) => (
      <PasswordInput
        label={label}
        autoComplete="new-password"
        placeholder={secret.stored === 'usable' ? 'Stored; type to replace it' : undefined}
        error={secret.stored === 'outdated' && !secret.value && 'Enter it again: where or how it is sent has changed.'}
        value={secret.value}
        onChange={({ target }) => secret.onChange(target.value)}
      />
    ),
  };
}

export function ServerFields<Server extends DatabaseServer>(props: FieldsProps<Server>): ReactElement {
  const { value, onChange } = props;
  const { text, choice, password } = inputsFor<DatabaseServer>({
    ...props,
    onChange: (changed) => onChange({ ...value, ...changed }),
  });
  return (
    <>
      <Group grow align="flex-start">
        {text('host', 'Host', { placeholder: 'db.example.org' })}
        <NumberInput
          label="Port"
          hideControls
          allowDecimal={false}
          value={value.port}
          onChange={(port) => onChange({ ...value, port: Number(port) })}
        />
        {text('database', 'Database')}
      </Group>
      <Group grow align="flex-start">
        {text('user', 'User')}
        {password('Password')}
        {choice('tls', 'Encryption', { verify: 'TLS, verified', encrypt: 'TLS, any certificate', off: 'None' })}
      </Group>
    </>
  );
}

/** In the form's own words: the server would put each field's path in the request before them. */
export function requireValid(schema: z.ZodType, value: unknown): void {
  const { error } = schema.safeParse(value);
  if (error) throw new Refusal(error.issues.map(({ message }) => message).join(' '));
}
