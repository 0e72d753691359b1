import { javascript } from '@codemirror/lang-javascript';
import { type Diagnostic, linter } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { useComputedColorScheme } from '@mantine/core';
import CodeMirror, { type ReactCodeMirrorRef } from '@uiw/react-codemirror';
import { type ReactElement, type Ref, useContext, useImperativeHandle, useMemo, useRef } from 'react';
import type { FormulaScope } from '~/engine/formula/check';
import { formulaLanguage } from './formula-language';
import { NonceContext } from './nonce';

export interface CodeProblem {
  from: number;
  to: number;
  message: string;
}

export interface CodeControls {
  /** Calls a function on what is selected. */
  call(name: string): void;
}

export interface CodeEditorProps {
  label: string;
  value: string;
  /** A scope stands for the formula language. */
  language?: 'javascript' | FormulaScope;
  height: number | string;
  autoFocus?: boolean;
  isReadOnly?: boolean;
  controls?: Ref<CodeControls>;
  /** Keep it the same between renders, like `language`. */
  findProblems?(text: string): CodeProblem[];
  onChange(value: string): void;
}

const LINT_DELAY_MS = 150;
const FOR_SCRIPTS = { foldGutter: false, highlightActiveLine: false };
const FOR_FORMULAS = { ...FOR_SCRIPTS, lineNumbers: false };

export default function CodeEditor({
  label,
  language,
  height,
  isReadOnly,
  controls,
  findProblems,
  ...props
}: CodeEditorProps): ReactElement {
  const editor = useRef<ReactCodeMirrorRef>(null);
  const nonce = useContext(NonceContext);
  const isFormula = typeof language === 'object';
  const extensions = useMemo(
    () => [
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(nonce),
      typeof language === 'object' ? formulaLanguage(language) : language ? javascript() : [],
      linter(
        ({ state }) =>
          findProblems?.(state.doc.toString()).map((problem): Diagnostic => ({ ...problem, severity: 'error' })) ?? [],
        { delay: LINT_DELAY_MS },
      ),
    ],
    [label, language, findProblems, nonce],
  );
  useImperativeHandle(controls, () => ({
    call(name) {
      const view = editor.current?.view;
      if (!view) return;
      const { from, to } = view.state.selection.main;
      view.dispatch({
        changes: [
          { from, insert: `${name}(` },
          { from: to, insert: ')' },
        ],
        selection: { anchor: to + name.length + 1 },
      });
      view.focus();
    },
  }));
  return (
    <CodeMirror
      {...props}
      ref={editor}
      height={typeof height === 'number' ? `${height}px` : height}
      readOnly={isReadOnly}
      theme={useComputedColorScheme()}
      extensions={extensions}
      indentWithTab={false}
      basicSetup={isFormula ? FOR_FORMULAS : FOR_SCRIPTS}
    />
  );
}
