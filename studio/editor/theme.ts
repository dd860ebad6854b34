import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const CODE = '11.5px / 1.55 ui-monospace, Menlo, Consolas, monospace';

export const theme: Extension = [
  EditorView.theme(
    {
      '&': { height: '100%' },
      '&.cm-focused': { outline: 'none' },
      '.cm-scroller': { font: CODE, scrollbarWidth: 'thin' },
      '.cm-gutters': { border: '0', color: 'var(--faint)', background: 'none' },
      '.cm-activeLine, .cm-activeLineGutter': { background: '#ffffff0a' },
      '.cm-tooltip': { border: '1px solid var(--strong-line)', borderRadius: '6px', background: 'var(--raised)' },
      '.cm-tooltip-autocomplete > ul > li[aria-selected]': { color: 'var(--text)', background: 'var(--accent-wash)' },
      '.cm-tooltip.cm-tooltip-autocomplete > ul': { font: CODE },
      '.cm-tooltip-lint': { maxWidth: '360px' },
      '.cm-completionDetail': { color: 'var(--faint)', fontStyle: 'normal' },
      '.cm-panels': { background: 'var(--raised)' },
    },
    { dark: true },
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.comment, color: 'var(--faint)' },
      { tag: [tags.string, tags.labelName], color: 'var(--warning)' },
      { tag: tags.punctuation, color: 'var(--soft)' },
    ]),
  ),
];
