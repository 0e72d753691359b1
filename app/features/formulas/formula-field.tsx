import { CloseButton, InputBase, type InputBaseProps, Text } from '@mantine/core';
import type { ReactElement } from 'react';

interface FormulaFieldProps extends Pick<InputBaseProps, 'label' | 'description' | 'error'> {
  name: string;
  formula?: string;
  placeholder?: string;
  onOpen(): void;
  onClear?(): void;
}

/** A formula on one line, which opens its editor. */
export function FormulaField({
  name,
  formula,
  placeholder,
  onOpen,
  onClear,
  ...props
}: FormulaFieldProps): ReactElement {
  const shown = formula || placeholder;
  return (
    <InputBase
      component="button"
      type="button"
      pointer
      aria-label={shown ? `${name}: ${shown}` : name}
      title={formula}
      rightSectionPointerEvents="all"
      rightSection={formula && onClear && <CloseButton size="sm" aria-label={`Clear: ${name}`} onClick={onClear} />}
      onClick={onOpen}
      {...props}
    >
      <Text
        truncate
        ff={formula ? 'monospace' : undefined}
        size={formula ? 'xs' : 'sm'}
        c={formula ? undefined : 'dimmed'}
      >
        {shown}
      </Text>
    </InputBase>
  );
}
