import { Input, Skeleton } from '@mantine/core';
import { lazy, type ReactElement, type ReactNode, Suspense } from 'react';
import type { CodeEditorProps } from './code-editor';

const CodeEditor = lazy(() => import('./code-editor'));

/** The editor is large, so it is fetched when one is first shown. */
export function CodeInput({
  description,
  error,
  ...props
}: CodeEditorProps & { description?: ReactNode; error?: ReactNode }): ReactElement {
  return (
    <Input.Wrapper
      label={props.label}
      labelElement="div"
      description={description}
      error={error}
      errorProps={{ role: 'alert', className: 'wraps' }}
    >
      <div className="code">
        <Suspense fallback={<Skeleton h={props.height} />}>
          <CodeEditor {...props} />
        </Suspense>
      </div>
    </Input.Wrapper>
  );
}
