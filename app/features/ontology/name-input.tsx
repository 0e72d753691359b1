import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { LIMITS } from '~/engine/model/limits';

interface NameInputProps extends Pick<TextInputProps, 'label' | 'aria-label' | 'autoFocus'> {
  name: string;
  /** The names of its siblings. */
  taken: readonly string[];
  onRename(name: string): void;
}

/** Renames as the person types, but never to a blank or taken name: references could not be told apart again. */
export function NameInput({ name, taken, onRename, ...props }: NameInputProps): ReactElement {
  const [typing, setTyping] = useState<{ text: string; before: string }>();
  const problemWith = (text: string): string | undefined =>
    !text.trim()
      ? 'It needs a name'
      : text.trim() !== name && taken.includes(text.trim())
        ? 'That name is in use'
        : undefined;
  const problem = typing && problemWith(typing.text);
  return (
    <TextInput
      {...props}
      maxLength={LIMITS.nameLength}
      value={typing?.text ?? name}
      error={problem}
      onFocus={({ target }) => props.autoFocus && target.select()}
      onChange={({ target: { value: text } }) => {
        setTyping({ text, before: typing?.before ?? name });
        if (!problemWith(text)) onRename(text.trim());
      }}
      onBlur={() => {
        if (problem) onRename(typing.before);
        setTyping(undefined);
      }}
    />
  );
}
